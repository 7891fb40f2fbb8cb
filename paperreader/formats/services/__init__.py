"""The shapes in which services answer, whether downloaded or saved as a file."""
