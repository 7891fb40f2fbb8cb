"""Opening the agenda of 100 bookmarks among ICML 2026's posters, beside the empty app's echo."""

import random
from statistics import median

from tests.benchmarks.measures import report, shell
from tests.benchmarks.screen import EMPTY, PAUSE, timed
from tests.programmes import icml_rows, icml_site
from tests.servers import Server
from tests.terminal import READER, Terminal

_LAUNCHES, _OPENINGS = 5, 8


def stock(home):
    rows = icml_rows()
    with Server() as server:
        server.routes |= icml_site(rows)
        shell(home, "sync", "icml2026", PAPERREADER_SITE_URL=server.url)
    mine = random.Random(0).sample([row["paper"] for row in rows if row["paper"]], 100)
    shell(home, "bookmark", "add", *mine)


def measure(home):
    firsts, suggested, later, echoes = [], [], [], []
    for _ in range(_LAUNCHES):
        with Terminal(EMPTY) as empty, Terminal(READER, PAPERREADER_HOME=home) as reader:
            empty.until("pressed 0")
            reader.until("1 of ")
            reader.quiet(1.5)
            firsts.append(reader.press("a", until="Tuesday 7 July"))
            suggested.append(firsts[-1] + reader.press("", until=_has_suggestions))
            for _ in range(_OPENINGS):
                reader.press("a", settle=2 * PAUSE)
                later.append(timed(reader, "a", 2 * PAUSE))
                echoes.append(timed(empty, "j"))
            reader.press("aq")
    echo = median(echoes)
    report("the agenda's first opening", median(firsts), echo, "echo", most=10)
    report("the same, until its suggestions are in", median(suggested), echo, "echo")
    report("a later opening, with its suggestions", median(later), echo, "echo", most=10)


def _has_suggestions(reader):
    return "1 of 124" in reader.lines[0]  # three for each of eight sessions
