"""Recognising a paper that the library already has."""
