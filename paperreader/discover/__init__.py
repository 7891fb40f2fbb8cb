"""Finding papers without a query: similar ones, recommendations, topics and the agenda.

By meaning, a paper scores its mean cosine with the three nearest liked papers. That agrees with
people better than the cosine with their mean. It loses some for being nearer to a dismissed paper.

By words, a paper's profile is its hundred most distinctive words and word pairs. Liked papers vote
for the features that they share, dismissed ones vote against, and the postings score every paper.
Papers that resemble the average lose some. One or two liked papers first borrow features from their
nearest neighbours.

Bookmarks are grouped into interests, in the order of their rows and not of their dates. A mark
recomputes only the interests that it changes, and adds one pass over the vectors.

Topics are spherical k-means, on vectors or on the commonest phrases, minus the list's own mean. A
label takes the phrases of titles and keywords that are frequent in a topic and rare outside it.

An agenda is a list of stops, in which a paper with a talk and a poster stands twice. Sessions are
derived from the papers' slots, once for each revision. Times are stored as the source gave them and
converted when they are read, so a corrected time zone mends old libraries. The user's own papers
are drawn first, because ranking the suggestions takes ten times as long.
"""
