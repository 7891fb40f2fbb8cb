"""Citations: keys, BibTeX, prose styles and exports.

A downloaded paper's BibTeX is written from its parsed text, and never copied from the source. So
only commands on a short list can reach TeX. The user's own entries keep their TeX.
"""
