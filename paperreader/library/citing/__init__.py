"""Citing from the library: exports, linked .bib files, and corrections."""
