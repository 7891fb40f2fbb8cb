"""What the list adds to a search, and what belongs to one list alone."""

import json
from collections import Counter

import pytest

from tests.samples import import_paths, paper
from tests.shared import DATA, needs_shared
from tests.tui.driver import reading

RULE = "no more matches"


def listed(reader):
    return list(reader.app.browser.views.ids(reader.listing.rows).values())


async def test_few_matches_go_on_below_a_rule_and_only_the_matches_count(workspace, shell):
    async with reading(workspace) as reader:
        await reader.press("/", *"otters drones ")
        await reader.until(RULE)
        await reader.press("enter")
        first, *closest = listed(reader)
        assert first == "Kelp000002" and sorted(closest[:2]) == ["Kelp000001", "Kelp000003"]
        assert "1 of 1" in reader.text
        await reader.press("*")
        assert list(reader.listing.selection.values()) == [first]
        await reader.press("*", "3", "b", "e")
        assert "This list" in reader.text and "3 papers" not in reader.text
        await reader.press("escape", "j")
        assert "below the only match" in reader.text
        await reader.press("x", "k", "s")
        assert RULE in reader.text and listed(reader) == [first, *closest[1:]]
    assert len(workspace.store.papers.bookmarked()) == 1
    assert len(json.loads(shell("search", "otters drones", "--json").stdout)) == 1


@pytest.mark.parametrize(
    "query", ["otters rating:>=5 area:marine", "wang2026counting", "title:otters"]
)
async def test_filters_hold_below_the_rule_and_only_a_topic_has_one(workspace, query):
    async with reading(workspace) as reader:
        await reader.press("/", *query, "enter")
        assert listed(reader) == ["Kelp000002", *["Kelp000001"] * ("rating" in query)]


async def test_a_sort_belongs_to_its_list(workspace):
    async with reading(workspace) as reader:
        await reader.press("s", "/", *"kelp", "enter")
        assert reader.listing.view.sort == "match"
        await reader.press("s", "s", "f", *"oral", "enter")
        assert reader.listing.view.sort == "title" and "is:oral" in reader.listing.view.query
        await reader.press("escape")
        assert (reader.listing.view.query, reader.listing.view.sort) == ("", "rating")
    async with reading(workspace) as reader:
        await reader.press("/", *"Urchin Barrens from Above", "enter")
        assert reader.current == "Kelp000003" and "rated 4" in reader.text


async def test_enter_starts_a_line_of_a_note_and_esc_closes_it(workspace):
    async with reading(workspace) as reader:
        await reader.press("n", *"one", "enter", *"xby", "escape")
        marks = reader.listing.marks_of(reader.listing.row)
        assert marks.note == "one\nxby" and not (marks.dismissed or marks.bookmarked)


async def test_the_first_download_offers_iclr_and_the_rest_on_request(workspace):
    async with reading(workspace) as reader:
        await reader.press("D")
        assert "ICLR 2026" in reader.text and "ICML" not in reader.text
        await reader.press(*"icml")
        await reader.until("ICML 2025")
        await reader.press("escape", "D", "down", "enter")
        await reader.until("Follow arXiv cs.LG")


def test_a_reason_names_terms_and_no_letter_of_a_formula(workspace, shell, write):
    proof = "Let $p$ and $x$ be in $d$ dimensions. We don't need p or x. We sharply bound {}."
    papers = [
        paper(f"Proof0000{n}", f"Tidal Bounds {name}", proof.format("tidal flow"))
        for n, name in enumerate(("North", "South"))
    ]
    import_paths(workspace, [write("a.json", papers)])
    first, *_ = json.loads(shell("similar", "Proof00000", "--json").stdout)
    assert first["id"] == "Proof00001" and {"tidal", "bounds"} <= (
        terms := set(first["shared_terms"])
    )
    assert terms <= {"tidal", "bounds", "flow"}


@needs_shared
def test_no_bookmark_accounts_for_more_than_five_of_the_first_twenty(shell):
    shell("import", DATA / "iclr2026.csv")
    ids = (
        "PSmakC4sw5 0KXI6lDM9C 5yPP238v4c 6N2qFixxYZ DsBYEO3B8O Hude2v2AEX U9oewpa7cn rex7s82Iav "
        "zOWljZMbCm"
    )
    shell("bookmark", "add", *ids.split())
    found = json.loads(shell("recommend", "--limit", 20, "--json").stdout)
    assert len(found) == 20 and max(Counter(one["nearest"] for one in found).values()) <= 5
