"""The list parser against lists/: a small file for each shape, and results.toml."""

import tomllib
from pathlib import Path

import pytest

from paperreader import PaperReaderError
from paperreader.domain.paper import standing
from paperreader.domain.records import Skip
from paperreader.formats import read_paths

CORPUS = Path(__file__).with_name("lists")
FILES = sorted(path.name for path in CORPUS.iterdir() if path.suffix != ".toml")
# What the library has, by title or link.
KNOWN = {"Still Herons, Swift Boats": 1, "Tides - a short history": 2}


def described(entry):
    line = entry.place.rpartition(" ")[2]
    if isinstance(entry, Skip):
        return f"{line} left out: {entry.reason}"
    paper = entry.paper
    words = paper.abstract.split()
    facts = {
        "by": "; ".join(paper.authors),
        "in": standing(paper),
        "at": paper.url,
        "code": paper.code_url,
        "rated": paper.rating,
        "keywords": "; ".join(paper.keywords),
        "in short": paper.tldr,
        "abstract": " ".join([*words[:3], "…", *words[-2:]] if words[5:] else words),
        "zh": " ".join(" ".join(filter(None, (paper.translation or {}).values())).split()),
    }
    known = (f"{name} {value}" for name, value in facts.items() if value)
    return " | ".join([f"{line} {paper.source_title or '(no title)'}", *known])


def result_of(name):
    try:
        batches = read_paths([CORPUS / name], find=KNOWN.get)
        return [described(entry) for batch in batches for entry in batch.entries]
    except PaperReaderError as error:
        return [f"refused: {str(error).partition('known title')[2].strip(';). ')}".strip(": ")]


@pytest.mark.parametrize("name", FILES)
def test_each_shape_gives_its_right_result(name):
    results = tomllib.loads((CORPUS / "results.toml").read_text("utf-8"))
    assert result_of(name) == results[name].strip().splitlines()
