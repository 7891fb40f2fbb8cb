"""Two homes and a shared folder, from the shell."""

import json
import random
import shutil
import subprocess
import time
from types import SimpleNamespace

import pytest

from paperreader import Library
from tests.conftest import FUZZ
from tests.pdfs import kelp_paper
from tests.samples import paper
from tests.servers import site_files
from tests.terminal import READER, Terminal

KELP, OTTERS = "Kelp000001", "Kelp000002"


def test_marks_and_their_removal_arrive_with_the_whole_paper(laptop, desk):
    laptop("bookmark", "add", KELP)
    laptop("tag", "add", "sea", KELP)
    laptop("note", KELP, "Read section 3.")
    laptop("highlight", "add", KELP, "We map kelp forests")
    assert desk.show(KELP) == laptop.show(KELP)
    assert desk.ids("tag:sea drones") == [KELP]
    desk("bookmark", "remove", KELP)
    desk("tag", "remove", "sea", KELP)
    desk("highlight", "remove", KELP, "We map")
    here = laptop.show(KELP)
    assert (here["bookmarked"], here["tags"], here["highlights"]) == (False, [], [])
    assert here["note"] == "Read section 3."
    assert len(laptop("pair").stdout.splitlines()) == 3


def test_of_a_downloaded_venue_only_what_is_marked_arrives(laptop, desk, server):
    birds = [
        paper(f"Bird00000{n}", f"{word} Herons", f"Herons, {n} of them.")
        for n, word in enumerate(["Grey", "Night", "Purple"])
    ]
    server.routes |= site_files(birds)
    laptop("sync", "iclr2026", "--from", "site")
    laptop("bookmark", "add", "Bird000001")
    assert desk.ids("herons") == ["Bird000001"]
    assert desk.show("Bird000001") == laptop.show("Bird000001")
    desk("sync", "iclr2026", "--from", "site")
    laptop("venues", "--remove", "ICLR 2026")
    assert len(desk.ids("herons")) == 3
    assert desk.ids("is:bookmarked") == laptop.ids("herons") == ["Bird000001"]


def test_a_removed_paper_goes_unless_the_other_has_marked_it_since(laptop, desk, apart):
    apart((laptop, "remove", KELP, OTTERS), (desk, "note", OTTERS, "Wanted."))
    for run in (laptop, desk):
        run("show", KELP, code=1)
        assert run.show(OTTERS)["note"] == "Wanted."


def test_two_edits_of_one_note_both_survive(laptop, desk, apart):
    laptop("note", KELP, "First.")
    desk("pair")
    apart((laptop, "note", KELP, "On the train."), (desk, "note", KELP, "At the desk."))
    assert laptop.show(KELP)["note"] == desk.show(KELP)["note"]
    assert sorted(laptop.show(KELP)["note"].split("\n\n")) == ["At the desk.", "On the train."]


def test_the_later_wins_though_its_clock_is_a_day_behind(laptop, desk, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr(
            "paperreader.store.log.table.time", SimpleNamespace(time=lambda: time.time() + 86400)
        )
        laptop("bookmark", "add", KELP)
    desk("bookmark", "remove", KELP)
    assert not laptop.show(KELP)["bookmarked"]


def test_a_paper_under_two_ids_ends_as_one(laptop, desk, apart, write):
    facts = paper("Heron00001", "Counting Herons from a Boat", "We count herons. " * 9)
    preprint = facts | {"url": "https://arxiv.org/abs/2699.00001", "venue": None}
    apart(
        (laptop, "import", write("a.json", [facts]), "--tag", "birds"),
        (desk, "import", write("b.json", [preprint]), "--bookmark"),
    )
    for run in (laptop, desk):
        assert run.ids("herons tag:birds is:bookmarked") == run.ids("herons") == ["Heron00001"]


def test_one_key_for_two_papers_changes_no_manuscript_and_is_told(laptop, desk, shared, write):
    away = shared.rename(shared.with_name("away"))
    titles = {laptop: "Herons of the Marsh", desk: "Herons in Winter Cities"}
    for number, (run, title) in enumerate(titles.items()):
        run("import", write(f"{number}.json", [paper(f"Heron0000{number}", title, None)]))
        assert "test2026herons" in run("cite", f"Heron0000{number}").stdout
    away.rename(shared)
    laptop("pair")
    for run, title in reversed(titles.items()):
        assert "test2026herons was handed out for two papers" in run("search", "x").stderr
        assert run.show("test2026herons")["title"] == title
    assert "No manuscript was changed" in laptop("doctor").output


def test_downloads_paths_and_pdfs_stay_here(machine, tmp_path, shared, write, laptop):
    laptop("attach", KELP, write("mine.pdf", kelp_paper()))
    laptop("bib", tmp_path / "refs.bib")
    laptop("vault", tmp_path / "vault")
    sent = b"".join(path.read_bytes() for path in shared.rglob("*.json"))
    assert str(tmp_path).encode() not in sent and b"%PDF" not in sent
    assert b"Composite Optimization" not in sent  # a starter paper, and unmarked
    (other := machine(tmp_path / "other"))("pair", shared)
    assert other.show(KELP)["pdf_path"] is None
    other("import", copy := write("download (3).pdf", kelp_paper()))
    assert other.show(KELP)["pdf_path"] == str(copy)


def test_followed_categories_are_carried(laptop, desk):
    laptop("inbox", "--follow", "cs.LG")
    with Library.open(desk.home) as library:
        assert library._workspace.choices.followed.get() == ["cs.LG"]


def test_a_missing_folder_is_a_warning_and_changes_wait(laptop, desk, shared):
    away = shared.rename(shared.with_name("away"))
    assert laptop("bookmark", "add", KELP).stderr.count("is not there. Changes wait.") == 1
    assert not shared.exists()
    away.rename(shared)
    laptop("pair")
    assert desk.show(KELP)["bookmarked"]


def test_an_emptied_folder_is_filled_again(machine, tmp_path, laptop, shared):
    laptop("bookmark", "add", KELP)
    shutil.rmtree(shared)
    laptop("pair", shared)
    (other := machine(tmp_path / "other"))("pair", shared)
    assert other.show(KELP)["bookmarked"]


@pytest.mark.parametrize("is_in_place", [False, True])
def test_a_copied_home_is_a_device_of_its_own(machine, tmp_path, laptop, is_in_place):
    laptop("note", KELP, "Before.")
    copy = shutil.copytree(laptop.home, tmp_path / "copy")
    laptop("tag", "add", "later", KELP)
    if is_in_place:  # as on a second machine, with the same paths
        laptop.home.rename(tmp_path / "first")
        copy = copy.rename(laptop.home)
    (other := machine(copy))("note", KELP, "After.")
    assert len(other("pair").stdout.splitlines()) == 3
    for run in (other, machine(tmp_path / "first") if is_in_place else laptop):
        assert (run.show(KELP)["note"], run.show(KELP)["tags"]) == ("After.", ["later"])


def test_a_newer_format_is_left_alone_with_a_message(laptop, shared):
    (folder := shared / "paperreader-0123456789ab").mkdir()
    (path := folder / "1-00000000.json").write_text('{"paperreader_pairing": 99, "new": 1}')
    assert "from a newer paperreader" in laptop("search", "kelp").stderr
    assert "newer" not in laptop("search", "kelp").stderr
    assert "from a newer paperreader" in laptop("pair").stderr and path.exists()


def test_stopping_keeps_what_came_and_sends_no_more(laptop, desk):
    desk("pair", "--stop")
    desk("bookmark", "add", KELP)
    assert not laptop.show(KELP)["bookmarked"]
    assert "not paired" in desk("pair", code=1).stderr


def _places(value):
    """Each container in some JSON, with each of its keys."""
    keys = value if isinstance(value, dict) else range(len(value)) if type(value) is list else ()
    for key in keys:
        yield value, key
        yield from _places(value[key])


def test_whatever_a_file_holds_the_library_stays_usable(machine, tmp_path, stocked, write):
    laptop, chance = machine(tmp_path / "laptop"), random.Random(0)
    laptop("import", write("a.json", [paper(KELP, "Kelp Maps", "We map it.")]), "--tag", "a")
    laptop("import", write("b.bib", "@article{b, title={Herons}, annote={Good}}"), "--from", "Bo")
    laptop("attach", KELP, write("a.pdf", kelp_paper()))
    for step in (("note", KELP, "A"), ("highlight", "add", KELP, "We map it"), ("cite", KELP)):
        laptop(*step)
    laptop("pair", shared := tmp_path / "shared")
    (path,) = shared.rglob("*.json")
    whole = path.read_text()
    odd = [None, True, -1, 2**70, 1.5, "", "../x", "\x1b[2J\ud800", [], [[]], {}, {"a": 1}]
    for turn in range(25 * FUZZ):
        container, key = chance.choice(list(_places(data := json.loads(whole))))
        container[key] = chance.choice(odd)
        path.write_text(json.dumps(data))
        run = machine(shutil.copytree(stocked, tmp_path / f"home-{turn}"))
        print(key, repr(container[key]))
        for step in (
            ("pair", shared),
            ("export", "kelp", "-f", "json"),
            ("backup", f"{turn}.json"),
        ):
            assert "\x1b" not in run(*step).output
        shutil.rmtree(run.home)
        for own in (one for one in shared.iterdir() if one != path.parent):
            shutil.rmtree(own)


@pytest.mark.skipif(not shutil.which("rsync"), reason="needs rsync")
def test_two_open_readers_joined_by_rsync_show_each_others_marks(machine, tmp_path):
    def carried(text):
        def is_shown(reader):
            for one, other in ("ab", "ba"):
                folders = f"{tmp_path}/{one}-shared/", f"{tmp_path}/{other}-shared"
                subprocess.run(["rsync", "-a", *folders], check=True)
            return text in reader.text

        return is_shown

    for name in "ab":
        machine(tmp_path / name)("pair", tmp_path / f"{name}-shared")
    one, other = (Terminal(READER, PAPERREADER_HOME=str(tmp_path / name)) for name in "ab")
    with one, other:
        for reader in (one, other):
            reader.until("1 of 19")
        one.press("b", until="★")
        other.until(carried("★"))
        other.press("tdesk\r", until="#desk")
        one.until(carried("#desk"))
