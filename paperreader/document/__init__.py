"""A PDF as blocks. It knows pdfium, and nothing of the library or the screen.

pdfium can crash or hang on a bad file, so the library calls this only in a child process.
"""
