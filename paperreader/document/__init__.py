"""Parses a PDF into blocks. This folder knows pdfium, and nothing of the library or the screen.

`extraction` gets runs of characters from pdfium, `lines` joins them into lines, and `assembly`
turns those into blocks. Distances are in points from the top left of the page. An em is the font
size of the text concerned.

pdfium can crash or hang on a bad file, so the library calls this only in a child process.
"""
