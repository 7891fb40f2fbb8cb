"""An entry for each paper, kept up to date in a .bib file of the user's."""
