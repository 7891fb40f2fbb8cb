"""Linked .bib files and vaults: files of the user's that follow the library.

Co-authors and other machines write to the same files. So a library replaces only what it wrote
itself, for the same paper. `mirror.py` and `authorship.py` hold that rule for both kinds.
"""
