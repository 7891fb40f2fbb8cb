"""Plans a visit to a conference: the user's papers by session, with suggestions beside them."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from itertools import islice

from paperreader.domain.agenda import Session, Stop, naturally
from paperreader.domain.events import POSTER, Slot, instant
from paperreader.index.programme import Booking, Programme

SUGGESTIONS = 3
# This maps each session to its recommended papers, the best first.
Suggestions = Mapping[Session, Sequence[Booking]]


def suggestions_from(ranking: Iterable[int], programme: Programme) -> Suggestions:
    ranked = defaultdict(list)
    for row in ranking:
        for session, slot in programme.of_paper.get(row, ()):
            ranked[session].append((row, slot))
    return dict(ranked)


def plan(
    rows: Iterable[int],
    programme: Programme,
    is_wanted: Callable[[Slot], bool],
    suggestions: Suggestions,
    may_suggest: Callable[[int], bool],
) -> list[Stop]:
    """Return the stops in time order, with their clashes. Papers with no slot come last."""
    by_session: dict[Session, list[Stop]] = defaultdict(list)
    unscheduled = []
    for row in rows:
        if not (slots := programme.of_paper.get(row)):
            unscheduled.append(Stop(row))
        for session, slot in slots or ():
            if is_wanted(slot):
                by_session[session].append(Stop(row, session, slot))
    stops = []
    for session in sorted(by_session, key=lambda session: session.order):
        stops += sorted(by_session[session], key=_walking_order)
        offers = (
            Stop(row, session, slot, is_suggestion=True)
            for row, slot in suggestions.get(session, ())
            if may_suggest(row) and is_wanted(slot)
        )
        stops += islice(offers, SUGGESTIONS)
    clashes = _clashes(stops)
    for place, others in clashes.items():
        posters = (slot for _, slot in programme.of_paper[stops[place].row] if slot.kind == POSTER)
        stops[place] = stops[place]._replace(clashes=tuple(others), poster=next(posters, None))
    return stops + unscheduled


def _walking_order(stop: Stop) -> tuple[object, ...]:
    slot = stop.slot
    assert slot
    return slot.times.order, naturally(slot.room), not slot.position, naturally(slot.position)


def _clashes(stops: Sequence[Stop]) -> dict[int, list[int]]:
    """Map each talk's position in `stops` to the rows of the user's other talks at that time."""
    talks = sorted(_talks(stops))
    clashes: dict[int, list[int]] = defaultdict(list)
    for number, (_, end, place) in enumerate(talks):
        for *_, other in talks[number + 1 : bisect_left(talks, (end,))]:
            first, second = stops[place], stops[other]
            if first.session != second.session and first.row != second.row:
                if not second.is_suggestion:
                    clashes[place].append(second.row)
                if not first.is_suggestion:
                    clashes[other].append(first.row)
    return dict(clashes)


def _talks(stops: Sequence[Stop]) -> Iterator[tuple[float, float, int]]:
    for place, stop in enumerate(stops):
        if stop.slot and stop.slot.kind != POSTER and (start := stop.slot.times.start):
            end = stop.slot.times.end or start
            yield instant(start), max(instant(end), instant(start) + 1), place


def place_of_present(stops: Sequence[Stop], now: float) -> int:
    """Return the position of the first stop that is not over, or 0 if all are."""
    for place, stop in enumerate(stops):
        last = stop.slot and (stop.slot.times.end or stop.slot.times.start)
        if last and not stop.is_suggestion and last.timestamp() > now:
            return place
    return 0
