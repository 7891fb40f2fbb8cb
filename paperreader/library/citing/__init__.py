"""Citing from the library: citations, exports and corrections."""
