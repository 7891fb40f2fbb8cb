"""Generated references, through BibTeX, RIS and CSL-JSON."""

import json
import subprocess
from dataclasses import replace
from io import BytesIO
from itertools import permutations

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from paperreader.cite import styles
from paperreader.cite.sharing import Sharing
from paperreader.domain.marks import Marks
from paperreader.formats.input_file import InputFile
from paperreader.formats.kinds import reader_for
from tests.conftest import FUZZ
from tests.shared import needs

SUFFIXES = {"biblatex": "bib", "ris": "ris", "csl-json": "json"}
WORDS = [
    "Tides",
    "of",
    "LLMs",
    "R&D",
    "50%",
    "Net++",
    "top_k",
    "Über",
    "潮汐",
    "why?",
    "C#",
    "a:",
    "É",
]
phrases = st.lists(st.sampled_from(WORDS), min_size=1, max_size=5).map(" ".join)
numbers = st.integers(1, 999).map(str)
names = st.lists(
    st.sampled_from(
        [
            {"family": "Okoro", "given": "Ada"},
            {"family": "van der Berg", "given": "Jan"},
            {"family": "García Núñez", "given": "Eva M."},
            {"family": "Stone", "given": "Al", "suffix": "Jr."},
            {"family": "O’Hare", "given": "Jean-Paul"},
            {"family": "林", "given": "小舟"},
            {"literal": "Harbour Safety Board"},
            {"literal": "Ropes and Knots, Inc."},
        ]
    ),
    min_size=1,
    max_size=4,
    unique_by=str,
)
dates = st.tuples(
    st.integers(1650, 2030), st.integers(1, 12), st.integers(1, 28), st.integers(1, 3)
)
pages = st.one_of(numbers, numbers.map(lambda first: f"{first}-{int(first) + 9}"))
IMPRINT = {"publisher": phrases, "publisher-place": phrases}
PART = {"page": pages, "editor": names, "collection-title": phrases, "volume": numbers} | IMPRINT
# For each type: what it always has, and what it may have.
TYPES = {
    "article-journal": (
        {"container-title": phrases},
        {"volume": numbers, "issue": numbers, "page": pages},
    ),
    "paper-conference": ({"container-title": phrases}, PART),
    "chapter": ({"container-title": phrases}, PART | {"edition": numbers}),
    "book": ({}, IMPRINT | {"edition": numbers, "ISBN": st.just("978-0-00-000000-2")}),
    "thesis": ({"genre": st.sampled_from(["PhD thesis", "Master’s thesis"])}, IMPRINT),
    "report": ({"genre": st.just("Technical report")}, IMPRINT | {"number": numbers}),
    "webpage": ({"URL": st.just("https://example.org/a_b?c=1&d=%20#e")}, {}),
}


def items_of(kind):
    always, optional = TYPES[kind]
    common = {
        "id": st.sampled_from(["okoro_tides_2019", "Ruiz:2016", "DBLP:conf/x/Lim-20", "林2021"]),
        "type": st.just(kind),
        "title": phrases,
        "author": st.one_of(names, names.map(lambda some: [*some, {"literal": "others"}])),
        "issued": dates.map(lambda date: {"date-parts": [list(date[: date[3]])]}),
    }
    return st.fixed_dictionaries(
        common | always, optional=optional | {"DOI": st.just("10.5555/a_b.1")}
    )


items = st.sampled_from(list(TYPES)).flatmap(items_of)


def read(text, name):
    data = text.encode()
    source = InputFile(f"a.{SUFFIXES[name]}", BytesIO(data), len(data))
    return [record.paper for record in reader_for(source)(source)]


def written(papers, name):
    return "".join(styles.pieces(papers, styles.FORMATS[name], lambda _: None, Sharing()))


def stripped(paper):
    """As if it had not come from an entry, so that ours is written from its facts."""
    return replace(paper, source_reference=replace(paper.source_reference, originals={}))


@pytest.mark.parametrize("order", list(permutations(SUFFIXES)), ids="-".join)
@given(item=items)
def test_the_facts_come_through_all_three_formats(order, item):
    (paper,) = read(json.dumps([item]), "csl-json")
    for name in order:
        (paper,) = read(written([stripped(paper)], name), name)
        assert paper.reference == item


@pytest.mark.parametrize("name", ["ris", "csl-json"])
@given(
    item=items,
    tags=st.lists(st.sampled_from(["thesis", "灯", "a;b", "to-read"]), unique=True).map(tuple),
    note=st.sampled_from(["", "Read first", "One\n\nTwo\nER  - \nTY  - JOUR", "<p>a & b</p>"]),
)
def test_tags_and_notes_come_through(name, item, tags, note):
    (paper,) = read(json.dumps([item]), "csl-json")
    paper = replace(paper, keywords=("tides",), marks=Marks(tags=tags, note=note))
    for _ in range(2):
        (back,) = read(written([stripped(paper)], name), name)
        (again,) = read(written([back], name), name)
        assert (
            (back.marks, back.keywords)
            == (again.marks, again.keywords)
            == (paper.marks, ("tides",))
        )


def pandoc(text, name):
    command = ["pandoc", "-f", name.replace("-", ""), "-t", "csljson"]
    return json.loads(subprocess.check_output(command, input=text.encode()))


def as_typed(item):
    """BibTeX as other programs write it, with abbreviations, quotes and their own fields."""
    kinds = {"article-journal": "Article", "paper-conference": "CONFERENCE", "thesis": "thesis"}
    (paper,) = read(json.dumps([item]), "csl-json")
    head, *fields, _ = written([paper], "biblatex").splitlines()
    kind, key = head[1:].split("{", 1)
    macro, title = f"t{key.strip(',')}", fields.pop(0).partition(" = ")[2].rstrip(",")
    body = "\n".join(field.replace(" = ", "=").replace("year=", "YEAR =\n") for field in fields)
    return (
        f"@STRING{{{macro} = {title}}}\n@{kinds.get(item['type'], kind)}{{{key}\n"
        f'Title = {macro} # " again", owner = "me", shorttitle = {{Short}},\n{body},}}\n'
    )


@needs("pandoc")
@pytest.mark.parametrize("name", SUFFIXES)
@settings(max_examples=4 * FUZZ)
@given(some=st.lists(items, min_size=12, max_size=12))
def test_pandoc_reads_the_same_from_our_output_as_from_the_input(name, some):
    some = [item | {"id": f"k{number}"} for number, item in enumerate(some)]
    source = {
        "biblatex": lambda: "".join(map(as_typed, some)),
        "ris": lambda: written(read(json.dumps(some), "csl-json"), "ris") + "\n",
        "csl-json": lambda: json.dumps(some),
    }[name]()
    assert len(expected := pandoc(source, name)) == len(some)
    assert pandoc(written(read(source, name), name) + "\n", name) == expected
