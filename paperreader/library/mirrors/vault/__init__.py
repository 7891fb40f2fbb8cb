"""A Markdown note for each paper, kept in step in a folder of the user's."""
