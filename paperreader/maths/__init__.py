"""Formulas: the tree that LaTeX is parsed into, and the ways to show that tree."""
