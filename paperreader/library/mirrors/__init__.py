"""Linked .bib files and vaults: files of the user's that follow the library.

Co-authors and other machines write to the same files. So a library replaces only what it wrote
itself, for the same paper.

- `Mirror` is what both kinds share: the links, and a write that starts again if somebody else has
  saved the file meanwhile.
- `Authorship` says whether a piece of text is ours, and which paper another library's piece is
  about. docs/format.md describes the signatures that it goes by.
- `LinkedKeys` checks each key against the linked files before that key leaves the program.

`tests/library/test_shared_files_at_random.py` lets four libraries and an editor share such files.
"""
