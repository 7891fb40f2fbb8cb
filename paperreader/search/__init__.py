"""The query language, matching and ranking.

A query becomes one score for each paper. The weights of its finished words are kept for the next
letter. Papers that are not yet indexed are scanned in SQLite, and marks and notes are always read
from the store.

Ranking is BM25F, with what helped on held-out queries: an abstract's opening counts more, so does a
word with the very ending that was typed, and an acronym counts towards its long form. Re-ranking a
short query by likeness to its top hits made the results worse.

To rank by meaning too, cosines are put in standard deviations and word scores in units of their
best ten, and the two are added with weights. A paper with no vector gets the cosine that its word
score predicts. A question is ranked twice: its five best answers lend it their vectors and shared
words, because they use the terms that the question lacked.
"""
