"""What a long history adds to the exchange of one change."""

import shutil
from contextlib import ExitStack, closing
from statistics import median

from paperreader.library.upkeep import Chore
from paperreader.library.workspace import Workspace
from paperreader.system.settings import Folders
from tests.benchmarks.engine import CONFERENCE
from tests.benchmarks.measures import report, seconds, shell

TAGS = 25


def measure(scratch):
    shell(stock := scratch / "to-pair", "import", CONFERENCE)
    with ExitStack() as stack:
        pairs = [_paired(stock, scratch / f"{count}", count, stack) for count in (100_000, 1_000)]
        times = [[seconds(_exchange_one, *pair, turn) for pair in pairs] for turn in range(40)]
    late, early = map(median, zip(*times, strict=True))
    report("an exchange of one change, after 100,000", late, early, "after 1,000", most=1.5)


def _paired(stock, folder, count, stack):
    """No change replaces another, so all of them stay in the log and in the folder."""
    homes = [shutil.copytree(stock, folder / name) for name in ("one", "other")]
    one, other = (stack.enter_context(closing(Workspace(Folders.find(home)))) for home in homes)
    ids = [paper.id for paper in one.views.papers(one.views.all_rows())]
    tags = [f"tag{number}" for number in range(TAGS)]
    one.marks.change(ids[: count // TAGS], lambda marks: marks.with_tags(tags))
    for workspace in (one, other, one, other):
        workspace.devices.pair(folder / "shared")
        assert not workspace.upkeep.catch_up(Chore.EXCHANGE)
    return one, other, ids


def _exchange_one(one, other, ids, turn):
    one.marks.change([ids[turn]], lambda marks: marks.with_bookmark(True))
    assert not one.exchange() + other.upkeep.catch_up(Chore.EXCHANGE)
    assert other.views.paper(ids[turn]).bookmarked
