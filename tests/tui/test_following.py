"""Searching inside PDFs and following their references, in the reader."""

import pytest

from paperreader.library.upkeep import Chore
from tests.pdfs import article
from tests.servers import arxiv_api, preprint
from tests.tui.driver import reading

ENTRIES = [
    "[1] Li Wang and Ada Test. Counting otters in kelp. In Proceedings of ICLR, 2026.",
    "[2] Ada Test and Bo Lim. Herons from a boat. arXiv preprint arXiv:2401.00001, 2024.",
    "[3] Ida Vik. A short history of diving in the cold north. Harbour Press, 1998.",
]
BODY = """Nothing is cited here. The otters have been counted before [1]. So have
the herons [2]. The divers came long before either of them [3]."""


@pytest.fixture
def folder(stocked, tmp_path, write):
    (tmp_path / "in").mkdir()
    write("in/a.pdf", article("Lamps of the North", body=BODY, references=ENTRIES))
    write("in/b.pdf", article("Lamps of the South", references=ENTRIES[:2]))
    return tmp_path / "in"


@pytest.fixture
def indexed(folder, shell):
    shell("import", folder, "--tag", "lamps")
    shell("search", "text:divers")


async def open_at(reader, word):
    await reader.press("/", *f"text:{word}", "enter", "p")
    await reader.until("page 2 of 3")
    while not reader.app.browser.reading.works:
        await reader.pilot.pause(0.02)
    await reader.press()


def sentence(reader):
    at = reader.app.browser.reading
    return at.block.text[slice(*at.sentence)]


async def test_a_folder_is_imported_indexed_behind_and_taken_back(folder, workspace):
    async with reading(workspace) as reader:
        await reader.press("I", *"in", "enter")
        await reader.until("Lamps of the South")
        await reader.press("enter")
        await reader.until("2 added")
        await reader.press("/", *"divers")
        await reader.until("1 paper matches inside its PDF: search text:divers")
        await reader.press("ctrl+u", *"text:diver", "enter")
        assert "p. 2 " in reader.text and "divers came" in reader.text
        await reader.press("u")
        await reader.until("2 papers removed")


async def test_a_citation_shows_its_entry_and_is_followed_and_esc_comes_back(indexed, workspace):
    async with reading(workspace) as reader:
        await open_at(reader, "counted")
        assert sentence(reader).startswith("The otters") and "★" not in reader.text
        assert "[1] Li Wang and Ada Test" in reader.text.partition("╌╌")[2]
        await reader.press("F", "enter")
        assert reader.current == "Kelp000002" and "Cited by “Lamps of the North”" in reader.text
        await reader.press("b", "escape")
        await reader.until("before [1★].")
        assert sentence(reader).startswith("The otters")
        await reader.press("j", "j", "F", "enter")
        await reader.until("Keep this work?")
        await reader.press("escape")
        assert sentence(reader).startswith("The divers") and "Nothing was kept" in reader.text


async def test_b_on_a_reference_keeps_its_work_whether_or_not_it_is_here(
    indexed, workspace, server
):
    async with reading(workspace) as reader:
        await open_at(reader, "counted")
        await reader.press("G", "b")
        await reader.until("Vik, Ida")
        assert "Harbour Press" in reader.text and not workspace.views.find("vik1998a")
        await reader.press("enter")
        await reader.until("Kept vik1998a: A short history")
        await reader.press("V")
        assert "@book{vik1998a," in reader.text
        await reader.press("escape", "k", "c")
        assert "not here yet" in reader.text
        await reader.press("k", "b")
        await reader.until("Kept wang2026counting")
        assert len(workspace.store.papers.bookmarked()) == 2 and not reader.listing.paper.bookmarked
        await reader.press("b")
        await reader.until("Removed the bookmark of “Counting Otters")
    assert workspace.views.paper("vik1998a").bookmarked and not server.requests


async def test_a_reference_is_corrected_before_it_is_kept_and_that_is_undone(indexed, workspace):
    async with reading(workspace) as reader:
        await open_at(reader, "counted")
        await reader.press("G", "b")
        await reader.until("Keep this work?")
        await reader.press("e")
        box = reader.app.screen.query_one("TextArea")
        box.load_text(box.text.replace("1998,", "1999,").replace("{1998}", "{1999}"))
        await reader.press("ctrl+s")
        await reader.until("Kept vik1999a")
        await reader.press("u")
        await reader.until("1 paper removed")


async def test_b_keeps_a_work_of_the_map(indexed, workspace, server):
    async with reading(workspace) as reader:
        await reader.press("escape", "/", *"tag:lamps", "enter", "v")
        await reader.until("Cited most")
        await reader.press("j", "b")
        await reader.until("Keep this work?")
        await reader.press("enter")
        await reader.until("Kept test2024herons")
    assert workspace.views.paper("2401.00001").bookmarked and not server.requests


async def test_one_that_is_not_here_is_added_by_its_id(indexed, workspace, server):
    async with reading(workspace) as reader:
        await open_at(reader, "herons")
        await reader.press("F")
        assert "enter adds it" in reader.text and not server.requests
        server.routes |= arxiv_api([preprint("2401.00001", "Herons from a Boat")])
        await reader.press("enter")
        await reader.until("Cited by")
        assert reader.current == "2401.00001"


async def test_a_projects_map_lists_what_it_cites_and_lacks(indexed, workspace):
    async with reading(workspace) as reader:
        await reader.press("escape", "/", *"tag:lamps", "enter", "v")
        await reader.until("Cited most")
        assert "Counting otters" in reader.text and "Herons" in reader.text
        assert "diving" not in reader.text
        await reader.press("enter", "b", "F")
        assert reader.current == "Kelp000002" and "your papers" in reader.text
        await reader.press("enter")
        assert "1 of 2" in reader.text and "cites:Kelp000002" in reader.text
        await reader.press("escape", "escape", "v")
        await reader.until("Cited most")
        assert "Counting otters" not in reader.text


async def test_pairing_names_the_devices_of_the_folder_first(workspace, machine, shared, tmp_path):
    device = machine(tmp_path / "other")("pair", shared).stdout.splitlines()[1].split()[0]
    async with reading(workspace) as reader:
        await reader.press("ctrl+p", *"Pair", "enter", *"shared", "enter")
        await reader.until(device)
        await reader.press("enter")
    assert not workspace.upkeep.is_due(Chore.EXCHANGE)
