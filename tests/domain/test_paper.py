import pytest

from paperreader.domain.paper import Paper, is_preprint, is_published, work_of

TIDES = {"source_title": "On Tides", "authors": ("Ada Test",), "year": 2026}


@pytest.mark.parametrize("decision", ["oral", "spotlight", "poster", "accepted"])
def test_an_accepted_paper_is_cited_in_its_proceedings(decision):
    paper = Paper(**TIDES, venue="ICLR", decision=decision)
    assert is_published(paper) and work_of(paper).type == "paper-conference"
    assert "Learning Representations" in work_of(paper).get("container-title")


@pytest.mark.parametrize("decision", ["rejected", "withdrawn", "submitted"])
def test_any_other_is_not(decision):
    paper = Paper(**TIDES, venue="ICLR", decision=decision)
    assert not is_published(paper) and not work_of(paper).get("container-title")


def test_a_paper_that_is_only_on_arxiv_is_a_preprint():
    paper = Paper(**TIDES, id="2699.00011", url="https://arxiv.org/abs/2699.00011")
    assert is_preprint(paper) and work_of(paper).get("eprint") == "2699.00011"


def test_a_provisional_title_is_shown_and_never_cited():
    paper = Paper(source_abstract="Moons move seas twice a day. We time them.")
    assert paper.provisional_title and paper.title.startswith("Moons")
    assert not work_of(paper).get("title")
