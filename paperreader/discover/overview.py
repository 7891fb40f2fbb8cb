"""The library at a glance."""

from itertools import islice, pairwise

import numpy as np

from paperreader.domain.results import Chart, Choice
from paperreader.index.arrays import Mask
from paperreader.search.facets import Facets
from paperreader.search.profiles import FUNCTION_WORDS
from paperreader.search.query import clause
from paperreader.text.folding import words
from paperreader.text.terms import term

_BARS = 20
_FEWEST_RISEN = 3


def overview(facets: Facets, among: Mask) -> list[Chart]:
    def bars(facet: str, most: int) -> list[Choice]:
        labels = islice(facets.labels(facet, among), most)
        found = (facets.counted(facet, label, clause(facet, label), among) for label in labels)
        return sorted(found, key=lambda choice: -choice.papers)

    ratings = facets.index.columns.rating[among]
    steps = np.unique(np.floor(ratings[~np.isnan(ratings)]))[::-1][:_BARS]
    venues = bars("venue", _BARS)
    bands = [(f"{low:.0f} to {low:.0f}.99", f"rating:{low:.0f}..{low:.0f}.99") for low in steps]
    charts = [
        Chart("Areas", bars("area", 2 * _BARS)),
        Chart("Keywords", bars("keyword", _BARS)),
        Chart("Ratings", [facets.counted("rating", *one, among) for one in bands]),
        _risen(facets, among),
        Chart("Venues", venues if len(venues) > 1 else []),
    ]
    return [chart for chart in charts if chart.bars]


def _risen(facets: Facets, among: Mask) -> Chart:
    """The topics that gained most in the newest year of the largest venue that has two."""
    names = list(facets.labels("venue", among))
    for name in names:
        venue = name.rpartition(" ")[0]
        years = sorted(
            one for one in names if one.rpartition(" ")[0] == venue and one[-4:].isdigit()
        )
        if venue and len(years) > 1:
            break
    else:
        return Chart("Rising", [])
    editions, codes = facets.index.columns.editions
    before, now = (among & (codes == editions.index(year)) for year in years[-2:])
    gains = []
    # Topics are counted in the text, since one of the years may have come without keywords.
    for topic in _topics(facets, now):
        text = f'"{topic}"'
        old, new = (facets.counted("rising", topic, text, year) for year in (before, now))
        was, share = old.papers / before.sum(), new.papers / now.sum()
        if new.papers >= _FEWEST_RISEN and share > was:
            label = f"{topic} ({was:.1%} → {share:.1%})"
            bar = new._replace(label=label, clause=f"{clause('venue', years[-1])} {text}")
            gains.append((share * np.log(share / (was + 1 / before.sum())), bar))
    gains.sort(key=lambda gain: -gain[0])
    return Chart(f"Rising from {years[-2]} to {years[-1]}", [bar for _, bar in gains[:_BARS]])


def _topics(facets: Facets, among: Mask) -> list[str]:
    """Their keywords; without any, the word pairs that their titles share."""
    if keywords := [
        label.replace('"', "") for label in islice(facets.labels("keyword", among), 150)
    ]:
        return keywords
    spellings: dict[tuple[str, ...], list[str]] = {}
    for title in facets.titles(among):
        found = words(title)
        for pair in pairwise(found):
            if FUNCTION_WORDS.isdisjoint(run := tuple(map(term, pair))):
                spellings.setdefault(run, []).append(" ".join(pair))
    return [same[0] for same in sorted(spellings.values(), key=len, reverse=True)[:150]]
