"""The cost of one more bookmark, note or change, when there are ten times as many already."""

from contextlib import ExitStack
from statistics import median

from paperreader.library.upkeep import Chore
from tests.benchmarks.libraries import SMALL, opened
from tests.benchmarks.measures import median_pair, report, seconds, shell

_TAGS = 25


def measure(libraries):
    _one_more_bookmark(libraries, "bib", "refs.bib", "bookmarks in a linked .bib")
    _one_more_bookmark(libraries, "vault", "notes", "notes in a vault")
    with ExitStack() as stack:
        pairs = [_paired(libraries, count, stack) for count in (50_000, 5_000)]
        times = [[seconds(_exchange_one, *pair, turn) for pair in pairs] for turn in range(40)]
    late, early = map(median, zip(*times, strict=True))
    report("exchanging one change, after 50,000", late, early, "after 5,000", most=1.5)


def _ids(workspace):
    return list(workspace.views.ids(workspace.views.all_rows()).values())


def _one_more_bookmark(libraries, command, name, what):
    homes = []
    for count in (2_000, 200):
        homes.append(home := libraries.copy(SMALL))
        with opened(home) as workspace:
            ids = _ids(workspace)
            workspace.marks.change(ids[:count], lambda marks: marks.with_bookmark(True))
        shell(home, command, libraries.new_folder() / name)
    pairs = [[shell(home, "bookmark", "add", id) for home in homes] for id in ids[-11:]]
    report(f"one more of 2,000 {what}", *median_pair(pairs), "of 200", most=1.5)


def _paired(libraries, count, stack):
    """No change replaces another, so all of them stay in the log and in the folder."""
    sender, receiver = (stack.enter_context(opened(libraries.copy(SMALL))) for _ in range(2))
    ids, tags = _ids(sender), [f"tag{number}" for number in range(_TAGS)]
    sender.marks.change(ids[: count // _TAGS], lambda marks: marks.with_tags(tags))
    folder = libraries.new_folder()
    for workspace in (sender, receiver, sender, receiver):
        workspace.devices.pair(folder)
        assert not workspace.upkeep.catch_up(Chore.EXCHANGE)
    return sender, receiver, ids


def _exchange_one(sender, receiver, ids, turn):
    sender.marks.change([ids[turn]], lambda marks: marks.with_bookmark(True))
    for workspace in (sender, receiver):
        assert not workspace.upkeep.catch_up(Chore.EXCHANGE)
    assert receiver.views.paper(ids[turn]).bookmarked
