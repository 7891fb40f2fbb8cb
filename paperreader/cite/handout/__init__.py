"""A hand-out for a reading group, as Markdown or as one page of HTML."""
