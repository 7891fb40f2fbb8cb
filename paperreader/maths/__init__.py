"""Formulas: one tree, the ways to build it, and the ways to show it.

An abstract's LaTeX is parsed into the `tree`, and `recovery` builds it from a PDF's glyphs and
rules. It is written as a `line`, in two dimensions (`display`) and as LaTeX (`tex`).

- Blocks and highlights store a formula as LaTeX. That is parsed and written again before it goes
  anywhere, so only the commands in `commands` and `tex` can reach TeX.
- A glyph is named by the PDF's table to Unicode, or else by its code in Computer Modern, or else by
  its name in the font. `document/recoding.py` repairs tables that were spoilt by saving again.
- A step that cannot place something leaves a doubt in the tree, which makes the formula unsure. A
  formula with over 2,000 glyphs, or nested about 40 deep, is unsure too.
- `domain/among_maths.py` finds text that was stored with another reading of its formulas.
"""
