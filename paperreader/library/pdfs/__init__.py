"""The PDFs of papers: where they are, what they say, and the highlights in them."""
