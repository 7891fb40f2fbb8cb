"""Real processes: killed at their writes, and running side by side."""

import json
import os
import random
import shutil
import sqlite3
import subprocess
import sys
from contextlib import closing
from pathlib import Path

import psutil
import pytest
from bibtexparser.entrypoint import parse_string

from paperreader import Library
from tests.conftest import FUZZ
from tests.kills import killed_at
from tests.programmes import board
from tests.samples import ABSTRACTS, PAPERS, ids, paper
from tests.servers import site_files
from tests.terminal import READER, Terminal

pytestmark = pytest.mark.skipif(
    sys.platform == "win32", reason="needs signals and a pseudo-terminal"
)
MANY = [
    paper(f"Many{n:06}", f"Study {n} of lamps", f"{ABSTRACTS[n % 2]} Case {n}.") for n in range(700)
]
BEFORE = 29
# Bookmarks every paper, and says so after each. A linked .bib file is rewritten each time.
MARKING = """
from paperreader import Library
with Library.open() as library:
    for paper in library.search(limit=0):
        library.bookmark(paper.id)
        print(paper.id, flush=True)
"""
# Opens the library, and is killed at the statement of the given number. Prints that of its commit.
MIGRATING = """
import itertools, os, sys
from paperreader import Library
from paperreader.store.database import Database
run, numbers = Database.all, itertools.count()
def dying(*arguments):
    if str(number := next(numbers)) in sys.argv:
        os.kill(os.getpid(), 9)
    if arguments[1] == "COMMIT":
        print(number)
    return run(*arguments)
Database.all = dying
Library.open()
"""


def _left_running(home):
    def is_ours(process):
        try:
            is_alive = process.pid != os.getpid() and process.status() != psutil.STATUS_ZOMBIE
            return is_alive and process.environ().get("PAPERREADER_HOME") == str(home)
        except psutil.Error:
            return False

    return psutil.wait_procs(list(filter(is_ours, psutil.process_iter())), timeout=5)[1]


@pytest.mark.parametrize("seed", range(FUZZ))
@pytest.mark.parametrize(
    ("activity", "point", "most"),
    [
        ("marking", "write", 60),
        ("marking", "commit", 20),
        ("bib", "commit", 40),
        ("bib", "open", 20),
        ("bib", "rename", 10),
        ("import", "write", 2000),
        ("import", "commit", 1),
        ("import", "Indexing", 6),
        ("import", "open", 20),
        ("import", "rename", 1),
        ("sync", "write", 2000),
    ],
)
def test_kill_9_loses_nothing(stocked, server, write, shell, activity, point, most, seed):
    server.routes |= site_files(MANY)
    number, confirmed = random.Random(f"{activity} {point} {seed}").randint(1, most), []
    if activity == "bib":
        shell("bib", write("refs.bib", "% mine\n"))
    if activity in ("marking", "bib"):
        confirmed = killed_at(point, number, script=MARKING).split()
    else:
        files = [write("m.json", MANY)] if activity == "import" else []
        killed_at(point, number, activity, *files)
    assert [one for one in _left_running(stocked) if one.status() != psutil.STATUS_ZOMBIE] == []
    with Library.open(stocked) as library:
        count = len(library.search(limit=0))
        assert count in (BEFORE, BEFORE + len(MANY))
        assert len(library.search("title:lamps", limit=0)) == count - BEFORE
        assert set(confirmed) <= set(ids(library.bookmarks()))
    if activity == "bib":
        parsed = parse_string((stocked.parent / "refs.bib").read_text())
        assert not parsed.failed_blocks and len(parsed.entries) >= len(confirmed)
        assert (stocked.parent / "refs.bib").read_text().startswith("% mine\n")
    shell("doctor")


@pytest.mark.parametrize("seed", range(FUZZ))
@pytest.mark.parametrize("point", ["write", "commit"])
@pytest.mark.parametrize("activity", ["tag", "programme"])
def test_kill_9_leaves_a_change_to_many_papers_unmade(
    stocked, server, write, shell, activity, point, seed
):
    many = MANY[:300]
    shell("import", write("m.json", many))
    server.routes |= site_files([one | {"poster": board(n)} for n, one in enumerate(many)])
    tagging = ["tag", "add", "lit", *(one["url"].partition("=")[2] for one in many)]
    command, query = (tagging, "tag:lit") if activity == "tag" else (["sync"], "room:pavilion")
    number = random.Random(f"{activity} {seed}").randint(100, 600) if point == "write" else 1
    killed_at(point, number, *command)
    with Library.open(stocked) as library:
        assert library.search(query, limit=0) == []
    shell(*command)
    with Library.open(stocked) as library:
        assert len(library.search(query, limit=0)) == len(many)


@pytest.mark.parametrize("format", [1, 2, 3])
@pytest.mark.parametrize("seed", range(2 * FUZZ))
def test_kill_9_in_a_migration_leaves_a_library_that_opens_whole(home, tmp_path, format, seed):
    old = Path(__file__).with_name(f"format-{format}") / "library.sqlite"
    for folder in (home, tmp_path / "whole"):
        folder.mkdir()
        shutil.copy(old, folder)
    command, elsewhere = [sys.executable, "-c", MIGRATING], {"PAPERREADER_HOME": str(folder)}
    last = int(subprocess.check_output(command, env=os.environ | elsewhere).split()[0])
    statement = random.Random(seed).randint(1, last) if seed else last
    assert subprocess.run([*command, str(statement)]).returncode == -9
    with closing(sqlite3.connect(home / "library.sqlite")) as database:
        assert database.execute("PRAGMA user_version").fetchone() == (format,)
    with Library.open(home) as killed, Library.open(tmp_path / "whole") as whole:
        assert killed.search(limit=0) == whole.search(limit=0) and killed.bookmarks()


def test_a_star_on_screen_survives_kill_9(stocked):
    with Terminal(READER) as reader:
        reader.until("1 of 29")
        reader.press("/otters\rb", until="★")
        reader.child.kill(9)
    with Library.open(stocked) as library:
        assert ids(library.bookmarks()) == ["Kelp000002"]


def test_two_readers_and_an_import_at_once(stocked, write):
    with Terminal(READER) as one, Terminal(READER) as other:
        for reader in (one, other):
            reader.until("1 of 29")
        importing = subprocess.Popen(
            [*READER, "import", write("m.json", MANY)], stdout=subprocess.PIPE
        )
        for _ in range(8):
            one.press("bjj")
            other.press("jbj")
        assert importing.communicate()[0].startswith(b"700 added")
        for reader in (one, other):
            reader.until("of 729")
            reader.press("B", until="1 of 16")
            assert b"locked" not in reader.raw


def test_first_launches_at_once_make_one_library(home):
    command = [*READER, "search", "--json", "--limit", "0"]
    launches = [subprocess.Popen(command, stdout=subprocess.PIPE) for _ in range(3)]
    assert [len(json.loads(one.communicate()[0])) for one in launches] == [19] * 3


def test_a_closed_pipe_ends_quietly(stocked):
    with subprocess.Popen(
        [*READER, "search"], stdout=subprocess.PIPE, stderr=subprocess.PIPE
    ) as process:
        process.stdout.close()
        assert (process.stderr.read(), process.wait()) == (b"", 0)


def test_escape_sequences_in_a_paper_never_reach_the_terminal(write):
    evil = "\x1b]0;owned\x07\x1b[9999D\x9b9999D"
    facts = dict.fromkeys(("area", "keywords", "tldr", "venue"), f"x{evil}")
    path = write(
        "a.json",
        [
            PAPERS[0]
            | facts
            | {"title": f"Evil{evil}", "abstract": evil * 2, "authors": [f"A{evil} B"]}
        ],
    )
    with Terminal([*READER, str(path)]) as reader:
        reader.until("1 of 20")
        reader.press("G", until="Evil")
        for keys in ("C", "\x1b", "f", "\x1b", "v", "\x1b", "V"):
            reader.press(keys)
        output = bytes(reader.raw)
    for arguments in (
        ["show", "Kelp000001"],
        ["show", "Kelp000001", "--json"],
        ["cite", "Kelp000001"],
        ["venues"],
        ["export", "evil", "--format", "csv"],
    ):
        output += subprocess.check_output([*READER, *arguments])
    assert not any(sign.encode() in output for sign in ("\x1b]0;owned", "\x1b[9999D", "\x9b"))
