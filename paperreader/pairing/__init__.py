"""The log of changes, to and from a folder that the user's devices share."""
