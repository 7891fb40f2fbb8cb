"""Questions, suggestions and the map, in the reader."""

import threading

from paperreader.domain.marks import Marks
from paperreader.domain.model import CHECKSUMS
from paperreader.index.model import Model
from paperreader.tui import refiner
from tests.servers import serve_model
from tests.tui.driver import reading

# By words this is the chess engine; by meaning, the otters.
QUESTION = "which sea mammals are tallied among seaweed per second"


async def test_meaning_follows_words_at_a_pause(embedded):
    async with reading(embedded) as reader:
        await reader.press("/", *QUESTION)
        await reader.until("by words and meaning")
        assert reader.current == "Kelp000002"


async def test_keys_typed_ahead_act_on_the_final_ranking(embedded, monkeypatch):
    monkeypatch.setattr(refiner, "_LONGEST_WAIT_SECONDS", 60)
    async with reading(embedded) as reader:
        await reader.press("/", *QUESTION, "enter", "b")
        assert embedded.views.paper("Kelp000002").bookmarked


async def test_late_meaning_leaves_the_paper_under_the_cursor(embedded, monkeypatch):
    gate = threading.Event()
    monkeypatch.setattr(refiner, "_LONGEST_WAIT_SECONDS", 0.01)
    load = Model.embedder
    monkeypatch.setattr(Model, "embedder", lambda model: gate.wait(30) and load(model))
    async with reading(embedded) as reader:
        await reader.press("/", *QUESTION, "enter")
        by_words = reader.current
        assert "by words…" in reader.text and by_words != "Kelp000002"
        gate.set()
        await reader.until("by words and meaning")
        assert reader.current == by_words
        await reader.press("j")
        assert reader.current == "Kelp000002"


async def test_the_model_is_offered_once_and_never_fetched_unasked(workspace, server):
    async with reading(workspace) as reader:
        await reader.press("/", *QUESTION, "enter")
        assert "Press D for a model (23 MB)" in reader.text and "by words" in reader.text
        await reader.press("m")
        assert "23 MB" not in reader.text and server.requests == []


async def test_accepting_the_offer_brings_meaning_without_a_restart(workspace, server, model_files):
    serve_model(server, {name: (model_files / name).read_bytes() for name in CHECKSUMS})
    async with reading(workspace) as reader:
        await reader.press("m", "D", "enter")
        await reader.until("by words and meaning")
    assert workspace.meaning.missing() == 0


async def test_r_on_a_tag_recommends_for_that_tag(workspace):
    workspace.marks.change(["Bread00001"], lambda _: Marks(True))
    workspace.marks.change(["Chess00001"], lambda _: Marks(tags=("games",)))
    async with reading(workspace) as reader:
        await reader.press("/", *"tag:games", "enter", "r")
        assert "Recommended for #games" in reader.text and reader.current == "Chess00002"


async def test_a_newcomer_drills_into_topics_and_returns(workspace):
    async with reading(workspace) as reader:
        await reader.press("r")
        assert "No bookmarks yet" in reader.text and "Topics" in reader.text
        await reader.press("enter")
        outer = set(reader.listing.rows)
        await reader.press("v")
        assert f"Map of {len(outer)} papers" in reader.text
        await reader.press("enter")
        inner = list(reader.listing.rows)
        assert set(inner) < outer and len(outer) < 29 and "Topic: " in reader.text
    async with reading(workspace) as reader:
        assert list(reader.listing.rows) == inner
        await reader.press("escape")
        assert set(reader.listing.rows) == outer


async def test_a_bar_of_the_map_narrows_what_was_listed(workspace):
    async with reading(workspace) as reader:
        await reader.press("/", *"drones", "enter", "v", "j", "enter")
        assert '/ drones area:"marine science"' in reader.text
        await reader.press("escape")
        assert reader.listing.view.query == "drones"
