"""Spreading the first suggestions over the bookmarks."""

from collections import Counter

import numpy as np

from paperreader.discover.variety import varied


def test_the_best_stays_first_nothing_is_lost_and_no_bookmark_has_more_than_five():
    def nearest(row):
        return row % 2 if row < 150 else row % 8

    order = varied(np.arange(1000), nearest).tolist()
    assert order[0] == 0 and sorted(order) == list(range(1000))
    assert max(Counter(map(nearest, order[:20])).values()) == 5


def test_a_varied_list_is_left_as_it_is_and_only_its_top_is_looked_at():
    asked = []
    assert varied(np.arange(1000), lambda row: asked.append(row) or row).tolist() == [*range(1000)]
    assert len(asked) == 20
