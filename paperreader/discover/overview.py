"""Builds the charts that summarise the library."""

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
_MOST_TOPICS = 150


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
        Chart("Ratings", [facets.counted("rating", *band, among) for band in bands]),
        _risen(facets, among),
        Chart("Venues", venues if len(venues) > 1 else []),
    ]
    return [chart for chart in charts if chart.bars]


def _risen(facets: Facets, among: Mask) -> Chart:
    """Chart the topics that grew most in the latest year of the largest venue with two years."""
    names = list(facets.labels("venue", among))
    for name in names:
        venue = name.rpartition(" ")[0]
        same_venue = (other for other in names if other.rpartition(" ")[0] == venue)
        years = sorted(edition for edition in same_venue if edition[-4:].isdigit())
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
    """Return the papers' keywords or, if they have none, the word pairs that their titles share."""
    if keywords := list(islice(facets.labels("keyword", among), _MOST_TOPICS)):
        return [keyword.replace('"', "") for keyword in keywords]
    spellings: dict[tuple[str, ...], list[str]] = {}
    for title in facets.titles(among):
        found = words(title)
        for pair in pairwise(found):
            if FUNCTION_WORDS.isdisjoint(run := tuple(map(term, pair))):
                spellings.setdefault(run, []).append(" ".join(pair))
    return [same[0] for same in sorted(spellings.values(), key=len, reverse=True)[:_MOST_TOPICS]]
