"""Reads Zotero's items: from its data `folder`, or from Better BibTeX's `exported` JSON.

Both become an `Item`, and `items` makes a record of that.
"""
