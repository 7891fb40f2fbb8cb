"""Authors' text: markup to styled spans, folding for comparison, and personal names.

Source text is stored as received, so a better renderer improves old libraries. Abstracts mix LaTeX
with Markdown, HTML, prices and a bare `%`, and are often not valid as any of them. One scanner
reads them all in a single pass, and leaves as typed what it cannot convert. It takes only its
symbols from pylatexenc, whose parser knows only LaTeX and is too slow to run on every key.
"""
