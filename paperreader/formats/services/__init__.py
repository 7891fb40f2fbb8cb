"""Reads the data formats of online services, whether downloaded or saved as a file."""
