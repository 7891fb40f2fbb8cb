"""The items of a menu, and which of them answer to some typed letters."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from rapidfuzz.fuzz import partial_ratio

from paperreader.domain.results import Choice
from paperreader.text.folding import fold

_NEAR_ENOUGH = 75


class Item(NamedTuple):
    """With no value, a heading. A bar is (its length, the part of that which is filled), 0 to 1."""

    label: str
    value: Any = None
    detail: str = ""
    bar: tuple[float, float] | None = None


def containing(items: Sequence[Item], typed: str) -> list[Item]:
    return [item for item in items if _contains(f"{item.label} {item.detail}", typed)]


def nearest_first(items: Sequence[Item], typed: str) -> list[Item]:
    """Those with the typed words, then those with their letters in order, then near misses."""
    found = [(_distance(f"{item.label} {item.value}", typed), item) for item in items]
    near = [(distance, item) for distance, item in found if distance is not None]
    near.sort(key=lambda one: (typed.strip() not in (one[1].value, *one[1].detail.split()), one[0]))
    return [item for _, item in near]


def _contains(label: str, typed: str) -> bool:
    folded = fold(label)
    return all(word in folded for word in fold(typed).split())


def _distance(label: str, typed: str) -> int | None:
    label, letters = fold(label), "".join(fold(typed).split())
    if _contains(label, typed):
        return 0 if all(f" {word}" in f" {label}" for word in fold(typed).split()) else 1
    spans = (_span(label, letters, at) for at, one in enumerate(label) if one == letters[0])
    if shortest := min(filter(None, spans), default=0):
        return shortest
    likeness = partial_ratio(fold(typed), label)
    return 200 - int(likeness) if likeness >= _NEAR_ENOUGH else None


def _span(label: str, letters: str, start: int) -> int | None:
    end = start
    for letter in letters:
        if not (end := label.find(letter, end) + 1):
            return None
    return end - start


def grouped(choices: Sequence[Choice]) -> list[Item]:
    items = []
    for place, choice in enumerate(choices):
        if place == 0 or choices[place - 1].facet != choice.facet:
            items.append(Item(choice.facet.capitalize()))
        items.append(Item(choice.label, choice.clause, f"{choice.papers:,}"))
    return items
