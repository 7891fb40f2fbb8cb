"""Reads Zotero's items: from its data `folder`, or from Better BibTeX's `exported` JSON.

The database is read from a copy, with its journal. Both sources become an `Item`, and `items` makes
a record of that by way of CSL-JSON. The item's link stays in the private `custom` field, so that a
later import knows which papers the user has removed. Highlights are stored by their words and page,
and are placed when the PDF is first read.
"""
