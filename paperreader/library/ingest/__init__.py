"""Bringing papers into the library: from files, links, whole venues and the arXiv inbox."""
