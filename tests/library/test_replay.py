"""Replays: the example in docs/architecture.md, and the cases that take more than one pass."""

ARXIV, DOI = "arXiv:2601.00001", "10.5555/lamps"
PREPRINT = {"title": "Lamps at sea", "url": "https://arxiv.org/abs/2601.00001"}
ARTICLE = {"title": "How harbours were lit", "doi": DOI}


def test_undoing_the_record_that_joined_two_papers_gives_each_its_own_marks(library, write, shell):
    library.import_file(write("1.json", [PREPRINT]))
    library.import_file(write("2.json", [ARTICLE]))
    rows = library._workspace.views.rows_of([ARXIV, DOI])
    library.bookmark(ARXIV)
    shell("note", DOI, "Good maps.")
    library.import_file(write("3.json", [PREPRINT | {"doi": DOI}]))
    joined = library.get(ARXIV)
    assert joined == library.get(DOI) and (joined.bookmarked, joined.note) == (True, "Good maps.")
    shell("imports", "--undo", "3")
    apart = [library.get(id) for id in (ARXIV, DOI)]
    assert [(one.bookmarked, one.note) for one in apart] == [(True, None), (False, "Good maps.")]
    assert library._workspace.views.rows_of([ARXIV, DOI]) == rows
