import pytest
from textual import events

from paperreader.domain.model import CHECKSUMS
from tests.samples import paper
from tests.servers import (
    COPILOT,
    EVENTS,
    Reply,
    arxiv_api,
    arxiv_day,
    copilot_files,
    doi_routes,
    preprint,
    serve_model,
    site_files,
)
from tests.tui.driver import reading

NEW = paper("Heron00001", "Counting Herons", "We count herons.")
RATED = {"id": "Heron00001", "title": NEW["title"], "status": "Poster", "track": "", "rating": "7"}
STORKS = preprint("2401.00001", "On Storks")


@pytest.fixture(autouse=True)
def services(server):
    server.routes |= site_files([NEW]) | copilot_files([RATED]) | arxiv_api([STORKS])


async def test_one_download_ends_with_papers_ratings_and_the_model(workspace, server, model_files):
    serve_model(server, {name: (model_files / name).read_bytes() for name in CHECKSUMS})
    async with reading(workspace) as reader:
        await reader.press("D")
        assert "2. Ratings and keywords · Paper Copilot, up to 91 MB" in reader.text
        assert "3. The model that ranks by meaning · Hugging Face, 23 MB" in reader.text
        await reader.press("enter")
        await reader.until("The model is here")
    assert workspace.views.paper("Heron00001").rating == 7 and workspace.meaning.has_model


async def test_later_steps_that_fail_leave_the_papers_and_say_what_to_press(workspace, server):
    server.routes[COPILOT] = Reply(status=403)
    async with reading(workspace) as reader:
        await reader.press("D", "enter")
        await reader.until("Could not get the model")
        text = " ".join(reader.text.split())
        assert "1 added" in text and "Could not get ratings" in text and "D to try again" in text
    assert workspace.views.paper("Heron00001").authors == ("Ada Test",)


async def test_steps_can_be_skipped_before_and_during_their_turn(workspace, server):
    server.routes[COPILOT] = Reply([], stall=12)
    async with reading(workspace) as reader:
        await reader.press("D", "enter")
        await reader.until("2 of 3 · ICLR 2026 from")
        await reader.press("D", "j", "enter", "D", "enter")
        await reader.until("Skipped the model that ranks by meaning. Skipped ratings")
    assert server.requests[-1].path in (COPILOT, EVENTS.replace("orals-posters", "abstracts"))
    assert workspace.views.find("Heron00001")


async def test_cancelling_ends_all_the_steps(workspace, server):
    server.routes[COPILOT] = Reply([], stall=12)
    async with reading(workspace) as reader:
        await reader.press("D", "enter")
        await reader.until("2 of 3 · ICLR 2026 from")
        await reader.press("ctrl+c")
        await reader.until("Press D to go on")
    assert not any("resolve" in request.path for request in server.requests)


async def test_a_category_of_arxiv(workspace, server):
    server.routes["/rss/q-bio.PE"] = arxiv_day([STORKS])
    async with reading(workspace) as reader:
        await reader.press("D", *"q-bio.pe")
        await reader.until("arXiv q-bio.pe")
        await reader.press("enter")
        await reader.until("1 new paper in q-bio.PE")
    assert workspace.choices.followed.get() == ["q-bio.PE"]


async def test_pasted_links_are_added_shown_and_undone(workspace, server):
    async with reading(workspace) as reader:
        await reader.press("+")
        reader.app.post_message(events.Paste("See arxiv.org/abs/2401.00001\nand 2401.00002."))
        await reader.press("enter")
        await reader.until("1 added. Could not get 2401.00002")
        assert reader.current == "2401.00001"
        await reader.press("u")
        await reader.until("of 29")
        await reader.press("ctrl+r")
        await reader.until("of 30")
        await reader.press("+", *"Kelp000002", "enter")
        await reader.until("1 here already")
        assert reader.current == "Kelp000002" and len(server.requests) == 1


async def test_enter_alone_fills_in_the_listed_papers(workspace, shell, write):
    shell("import", write("list.txt", "https://arxiv.org/abs/2401.00001"), "--tag", "sent")
    async with reading(workspace) as reader:
        await reader.press("+")
        assert "fills in 1 listed paper" in " ".join(reader.text.replace("│", "").split())
        await reader.press("enter")
        await reader.until("On Storks")


async def test_adding_the_published_version_of_a_kept_preprint_says_so(workspace, server, shell):
    published = {
        "DOI": "10.1000/storks",
        "type": "article-journal",
        "title": "On Storks",
        "abstract": "We count herons.",
        "author": [{"given": "Ada", "family": "Test"}],
        "container-title": "Wading Birds",
        "issued": {"date-parts": [[2025]]},
    }
    server.routes |= doi_routes(published)
    shell("add", "2401.00001", "--bookmark")
    async with reading(workspace) as reader:
        await reader.press("+", *"10.1000/storks", "enter")
        await reader.until("which you kept as a preprint, was accepted")
        assert reader.current == "10.1000/storks"
