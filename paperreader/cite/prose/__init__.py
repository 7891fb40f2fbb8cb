"""Citations in words. The built-in styles follow the official CSL styles of their names.

They are code, and not CSL files, because citeproc-py gets punctuation and title case wrong. It
renders only the other styles.
"""
