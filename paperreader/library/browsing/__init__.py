"""The reader's state, with no terminal: what is listed, the way back, marks and undo."""
