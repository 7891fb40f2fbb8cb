"""Searching the text of PDFs."""

import shutil

import pytest

from paperreader.search.query import as_text_query
from tests.pdfs import article, kelp_paper, scan
from tests.samples import ids

BODY = """The buoys drift in a line when the tide turns, and the divers follow.
Nobody has seen an urchin."""


@pytest.fixture
def library(stocked, sample_library, write):
    """One PDF is among the downloads, and one is the user's own."""
    (stocked / "pdfs").mkdir()
    (stocked / "pdfs/muller2026kelp.pdf").write_bytes(kelp_paper())
    sample_library.import_file(
        write("a.pdf", article("Urchin Barrens from Above", ["Ada Test"], body=BODY))
    )
    return sample_library


@pytest.mark.parametrize(
    ("query", "found"),
    [
        ("text:buoy", "1 3"),
        ('text:"a line of buoys"', "1"),
        ('text:"line buoys"', ""),
        ("text:(divers tide)", "3"),
        ("text:buoys -text:tide", "1"),
        ("text:buoys is:oral", "1"),
        ("text:tide OR text:charge", "1 3"),
        ('text:"extraordinarily hard"', "1"),
        ('text:"for the otters that"', "1"),
        ('text:"otter before results"', ""),
        ("has:pdf", "1 3"),
        ("kelp -has:pdf", "2"),
    ],
)
def test_words_and_phrases(library, query, found):
    assert sorted(id[-1] for id in ids(library.search(query))) == found.split()


def test_the_shell_gives_the_page_and_counts_what_a_plain_search_misses(library, shell):
    assert "2 papers match inside their PDFs: search text:buoys" in shell("search", "buoys").stderr
    assert "1 more paper matches inside its PDF" in shell("search", "otters", "OR", "yeast").stderr
    assert "inside" not in shell("search", "sourdough").stderr
    assert "p. 2: otters that have swum" in shell("search", "text:swum").stdout
    assert "p. 1: " in shell("search", "text:fronds").stdout


def test_it_follows_the_files_and_is_rebuilt_when_lost(library, stocked, write, shell):
    assert library.search("text:tide")
    write("a.pdf", article("Urchin Barrens from Above", body="The moon was full."))
    assert not library.search("text:tide") and library.search("text:moon")
    for number in range(6):  # many small shards become one
        library.import_file(write(f"{number}.pdf", article(f"Lamps of Harbour {number}")))
        assert len(library.search("text:harbour text:lamps")) == number + 1
    shards = [one for one in (stocked / "cache/texts").iterdir() if one.is_dir()]
    assert len(shards) <= 5
    for path in (path for shard in shards for path in shard.rglob("*.pst")):
        path.write_bytes(b"x" * path.stat().st_size)
    assert "Urchin" in shell("search", "text:moon").stdout
    shutil.rmtree(stocked / "cache")
    assert "Urchin" in shell("search", "text:moon").stdout


def test_a_broken_file_stops_no_other_and_doctor_names_it(library, stocked, write, shell):
    (stocked / "pdfs/wang2026counting.pdf").write_bytes(b"%PDF-1.4 %%EOF")
    shell("attach", "Bread00001", write("old.pdf", scan()))
    assert len(library.search("text:buoys")) == 2
    assert "wang2026counting.pdf is damaged" in shell("doctor").stdout


def test_with_no_pdf_it_says_so(stocked, shell):
    assert "No PDF is here" in shell("search", "text:buoys").stderr


@pytest.mark.parametrize(
    ("typed", "asked"),
    [
        ("kelp maps is:oral -video", "text:(kelp maps) is:oral -video"),
        ('"kelp maps" OR otters', 'text:"kelp maps" OR text:otters'),
        ("title:kelp", ""),
        ("kelp text:maps", ""),
    ],
)
def test_a_plain_query_as_one_for_pdfs(typed, asked):
    assert as_text_query(typed) == asked
