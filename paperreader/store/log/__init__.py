"""The log of changes. Papers, marks and keys are derived from it, and stored only for speed."""
