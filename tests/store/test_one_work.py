"""The evidence that two accounts are, or are not, of one work."""

import pytest

from paperreader.domain.records import Record
from paperreader.store import fingerprints
from paperreader.store.identity import Identity, clashing_kinds
from paperreader.store.matching import evidence
from paperreader.store.matching.titles import TitleIndex, is_revision
from paperreader.text.identifiers import Kind
from paperreader.text.names import Name
from tests.store.stores import (
    ABSTRACT,
    ADA,
    ARXIV,
    BO,
    DOI,
    EVA,
    FORUM,
    OTHER_ABSTRACT,
    OTHER_TITLE,
    REVISED_ABSTRACT,
    TITLE,
    entry,
    paper,
)

PAGE, OTHER_PAGE = "https://example.org/a", "https://example.org/b"
JOURNAL = {"type": "article-journal"}
LONG_ABSTRACT = " ".join(f"word{number}" for number in range(80))


def both_ways(first, other):
    return [(paper(**first), paper(**other)), (paper(**other), paper(**first))]


@pytest.mark.parametrize(
    ("first", "other", "clash"),
    [
        ({}, {}, False),
        ({"venue": "ICLR"}, {"venue": "ICML"}, True),
        ({"venue": "ICLR"}, {}, False),
        ({"venue": "Nat"}, {"venue": "Nature"}, True),
        ({"venue": "Tid. Tab."}, {"venue": "The Tide Tables"}, False),
        ({"venue": "Tide Tables"}, {"venue": "Tide Charts"}, True),
        ({"venue": "Tide Tables"}, {"venue": "Tide Tables Letters"}, True),
        ({"venue": "Tides", "type": "book"}, {"venue": "Tides", **JOURNAL}, False),
        ({"venue": "Tides", "year": 2020}, {"venue": "Tides", "year": 2021}, True),
        ({"year": 2018, "issued": "2015"}, {"year": 2015, "issued": "2015-06"}, False),
        ({"year": 2018, "issued": "2018"}, {"year": 2015, "issued": "2015"}, True),
        ({"type": "book"}, JOURNAL, True),
        ({"type": "book"}, {}, False),
        ({"type": "book"}, {"venue": "ICLR"}, True),
        ({"type": "book"}, {"url": ARXIV}, True),
        ({"type": "chapter"}, JOURNAL, True),
        ({"type": "article-magazine"}, JOURNAL, False),
        ({"url": ARXIV, "year": 2020}, {**JOURNAL, "year": 2023}, False),
        ({"url": ARXIV, "year": 2020}, {**JOURNAL, "year": 2024}, True),
        ({"year": 2020}, {"year": 2022}, False),
        ({"year": 2020}, {"year": 2023}, True),
        ({"year": 2020}, {}, False),
        ({"type": "book", "year": 2020}, {"type": "book", "year": 2021}, True),
        ({"type": "webpage", "url": PAGE}, {"type": "webpage", "url": OTHER_PAGE}, True),
        ({"type": "webpage", "url": PAGE}, {"type": "webpage"}, False),
        ({"type": "document", "year": 2020}, {"type": "document", "year": 2021}, True),
        ({**JOURNAL, "url": PAGE}, {**JOURNAL, "url": OTHER_PAGE}, False),
        ({"volume": "1"}, {"volume": "2"}, True),
        ({"page": "7-19"}, {"page": "7"}, False),
        ({"type": "article", "number": "1"}, {**JOURNAL, "number": "2"}, False),
    ],
    ids=str,
)
def test_details_that_clash(first, other, clash):
    assert [evidence.details_clash(*pair) for pair in both_ways(first, other)] == [clash, clash]


def likeness(new, old, events=()):
    identity, filed = (Identity.of(Record(side, events=events)) for side in (new, old))
    return evidence.likeness(new, identity, old, {*identity.to_look_up()} & {*filed.to_file()})


WHOLE = {"title": TITLE, "abstract": ABSTRACT, "authors": (ADA, BO)}
REWRITTEN = WHOLE | {"abstract": OTHER_ABSTRACT}


@pytest.mark.parametrize(
    ("first", "other", "is_alike"),
    [
        (WHOLE, WHOLE | {"authors": (EVA,)}, True),
        (WHOLE | {"year": 2010}, WHOLE | {"year": 2020}, False),
        (WHOLE, {"title": TITLE}, True),
        (WHOLE, {"title": f"{TITLE}++"}, False),
        (WHOLE, {"title": TITLE, "authors": (BO, ADA)}, False),
        (WHOLE, {"title": TITLE, "authors": ("Okoro Ada",)}, True),
        (WHOLE, {"title": TITLE, "editor": (Name("Ruiz", "Eva"),)}, False),
        (WHOLE, WHOLE | {"title": OTHER_TITLE}, True),
        (WHOLE, WHOLE | {"title": OTHER_TITLE, "authors": (EVA,)}, False),
        (WHOLE, REWRITTEN | {"title": OTHER_TITLE}, False),
        (WHOLE, {"title": OTHER_TITLE, "abstract": REVISED_ABSTRACT}, False),
        ({"title": TITLE, "abstract": "Soon."}, {"title": OTHER_TITLE, "abstract": "Soon."}, False),
        ({"title": TITLE, "abstract": "Soon."}, {"abstract": "Soon."}, True),
        (WHOLE, {"abstract": REVISED_ABSTRACT}, True),
        (WHOLE, {"abstract": ABSTRACT.replace(".", " today.")}, True),
        (WHOLE, {"abstract": OTHER_ABSTRACT}, False),
        (WHOLE, {"abstract": ABSTRACT.split(".")[0] + ". " + OTHER_ABSTRACT}, False),
        (WHOLE, WHOLE | {"abstract": REVISED_ABSTRACT, "authors": (BO, ADA)}, True),
        (WHOLE, REWRITTEN, True),
        (WHOLE, REWRITTEN | {"authors": ()}, False),
        (WHOLE, REWRITTEN | {"authors": (BO, ADA)}, False),
        (WHOLE | {"url": PAGE}, REWRITTEN | {"url": OTHER_PAGE}, False),
        (WHOLE | {"url": ARXIV}, REWRITTEN | {"url": FORUM}, True),
        (
            {"title": TITLE, "abstract": "We do it for the one who is not in herons."},
            {"title": TITLE, "abstract": "We do it for the one who is not in lamps."},
            False,
        ),
    ],
)
def test_records_without_a_common_id(first, other, is_alike):
    assert [likeness(*pair) > 0 for pair in both_ways(first, other)] == [is_alike, is_alike]


def test_stronger_evidence_ranks_higher():
    old = paper(**WHOLE)
    scores = [
        likeness(old, old),
        likeness(paper(abstract=OTHER_ABSTRACT), old, events=("site:7",)),
        likeness(paper(abstract=ABSTRACT), old),
        likeness(paper(OTHER_TITLE, abstract=ABSTRACT), old),
        likeness(paper(TITLE, abstract=REVISED_ABSTRACT), old),
        likeness(paper(TITLE), old),
        likeness(paper(abstract=REVISED_ABSTRACT), old),
        0,
    ]
    assert scores == sorted(set(scores), reverse=True) and scores[0] == evidence.CERTAIN


@pytest.mark.parametrize(("kept", "is_alike"), [(2, True), (1, False)])
@pytest.mark.parametrize("sign", [1, -1])
def test_an_abstract_that_is_known_only_by_its_sentences(kept, is_alike, sign):
    new = paper(abstract=ABSTRACT)
    identity = Identity.of(Record(new))
    shared = [sign * sentence for sentence in identity.sentences[:kept]]
    assert (evidence.likeness(new, identity, paper(TITLE), shared) > 0) == is_alike


CITED = {"title": TITLE, "authors": (ADA, BO), **JOURNAL}
RETITLED = CITED | {"title": OTHER_TITLE}
LONGER = CITED | {"title": f"{TITLE} in Winter"}


@pytest.mark.parametrize(
    ("first", "other", "kind", "contradicts"),
    [
        (CITED, CITED, Kind.DOI, False),
        (CITED, RETITLED, Kind.DOI, True),
        (CITED, {"title": OTHER_TITLE}, Kind.DOI, True),
        (CITED, RETITLED, Kind.ARXIV, False),
        (CITED, RETITLED | {"authors": (BO, ADA)}, Kind.ARXIV, True),
        (CITED, {"authors": (EVA,)}, Kind.DOI, False),
        ({"title": TITLE}, {"title": OTHER_TITLE}, Kind.DOI, False),
        (CITED | {"venue": "arXiv"}, RETITLED | {"venue": "arXiv"}, Kind.DOI, False),
        (CITED, CITED | {"title": f"{TITLE}++"}, Kind.DOI, True),
        (CITED, CITED | {"authors": (EVA,)}, Kind.DOI, False),
        (CITED, CITED | {"type": "book"}, Kind.DOI, False),
        (CITED, CITED | {"authors": (EVA,), "type": "book"}, Kind.DOI, True),
        (
            CITED | {"abstract": ABSTRACT},
            RETITLED | {"abstract": REVISED_ABSTRACT},
            Kind.DOI,
            False,
        ),
        (CITED | {"abstract": ABSTRACT}, RETITLED | {"abstract": OTHER_ABSTRACT}, Kind.DOI, True),
        (CITED, LONGER, Kind.DOI, False),
        (CITED, LONGER | {"authors": (EVA,)}, Kind.DOI, True),
        (CITED, CITED | {"title": f"{TITLE}++ in Winter"}, Kind.DOI, True),
        (CITED | {"page": "1"}, LONGER | {"page": "9"}, Kind.DOI, True),
        (CITED | {"page": "1"}, LONGER | {"page": "9", "type": "article"}, Kind.DOI, False),
        (CITED | {"entry": entry("a")}, RETITLED, Kind.ARXIV, False),
        (CITED | {"entry": entry("a")}, RETITLED | {"entry": entry("b")}, Kind.ARXIV, True),
        (
            CITED | {"entry": entry("a")},
            RETITLED | {"entry": entry("b"), "type": "article"},
            Kind.ARXIV,
            False,
        ),
    ],
)
def test_works_that_only_share_an_id(first, other, kind, contradicts):
    found = [evidence.contradicts_id(*pair, kind) for pair in both_ways(first, other)]
    assert found == [contradicts, contradicts]


@pytest.mark.parametrize(
    ("page", "known", "is_same"),
    [
        ({"title": TITLE}, {"doi": DOI, "abstract": OTHER_ABSTRACT}, True),
        ({"title": TITLE.upper()}, WHOLE, True),
        ({"title": OTHER_TITLE}, WHOLE, False),
        ({"title": OTHER_TITLE, "abstract": REVISED_ABSTRACT}, WHOLE, True),
        ({"title": OTHER_TITLE, "abstract": OTHER_ABSTRACT}, WHOLE, False),
        ({"title": OTHER_TITLE, "authors": (ADA,)}, WHOLE, False),
        ({"title": OTHER_TITLE, "authors": (ADA,), "url": ARXIV}, WHOLE, True),
        ({"title": OTHER_TITLE, "authors": (EVA,), "url": ARXIV}, WHOLE, False),
        ({"title": OTHER_TITLE, "url": ARXIV}, WHOLE, False),
    ],
)
def test_the_id_on_a_first_page_may_be_only_cited(page, known, is_same):
    assert evidence.is_on_page(paper(**page), paper(**known)) == is_same


@pytest.mark.parametrize(
    ("page", "known", "is_same"),
    [
        ({"title": TITLE}, WHOLE, True),
        ({"title": TITLE}, {"title": TITLE}, True),
        ({"title": f"{TITLE}: a Study"}, WHOLE, True),
        ({"title": TITLE}, {"title": f"{TITLE}: a Study"}, True),
        ({"title": f"{TITLE}++"}, WHOLE, False),
        ({"title": TITLE, "authors": (EVA,)}, WHOLE, False),
        ({"title": f"{TITLE} in Winter"}, WHOLE, False),
        ({"title": f"{TITLE} in Winter", "doi": DOI}, WHOLE | {"doi": DOI}, True),
        ({}, {}, False),
        ({"title": OTHER_TITLE, "abstract": ABSTRACT}, {"abstract": ABSTRACT}, True),
        ({"title": OTHER_TITLE, "abstract": ABSTRACT[:110]}, WHOLE, False),
        (
            {"title": OTHER_TITLE, "abstract": LONG_ABSTRACT},
            {"abstract": LONG_ABSTRACT[:300]},
            True,
        ),
    ],
)
def test_a_file_is_a_version_of_a_paper(page, known, is_same):
    assert evidence.is_version_of(paper(**page), paper(**known)) == is_same


@pytest.mark.parametrize(
    ("changed", "is_same"),
    [
        ({"title": f"{TITLE} in Winter"}, True),
        ({"title": "", "abstract": ""}, True),
        ({"title": "Counting Birds"}, False),
        ({"title": f"{TITLE}++"}, False),
        ({"authors": (BO, ADA)}, False),
    ],
)
def test_an_entry_whose_wording_has_drifted(changed, is_same):
    assert evidence.is_retitled(paper(**WHOLE | changed), paper(**WHOLE)) == is_same


@pytest.mark.parametrize(
    ("first", "other", "differ"),
    [
        ("Net", "Net++", True),
        ("On C", "On C#", True),
        ("Net++", "Net ++", False),
        ("Net", "Net!", False),
        ("Net: a Study", "Net - a Study", False),
    ],
)
def test_signs_in_titles(first, other, differ):
    assert evidence.signs_differ(paper(first), paper(other)) == differ


@pytest.mark.parametrize(
    ("first", "other", "is_same"),
    [
        ("Net: Counting Grey Wading Birds", "Net: Counting Rare Wading Birds", True),
        ("Net: Counting 100 Wading Birds", "Net: Counting 200 Wading Birds", False),
        ("Counting Grey Wading Birds", "Counting Rare Wading Birds", False),
        (
            "Big Bird Net: Counting Grey Wading Birds",
            "Big Bird Net: Counting Rare Wading Birds",
            False,
        ),
        ("Counting Sea Birds", "Counting the Sea Birds", True),
        ("Sea Birds", "The Sea Birds", False),
        ("Counting Wading Birds", "Counting Wadding Birds", False),
        ("Counting Grey Harbour Birds", "Counting Grey Harbor Birds", True),
        ("Counting Grey Pelican Flocks", "Counting Grey Pelikan Flocks", True),
        ("Net: Counting Grey Wading Birds", "Net: Counting Old Lamps", False),
        ("Counting Grey Typical Birds", "Counting Grey Atypical Birds", False),
        ("Counting Grey Harbour Birds", "Counting Grey Hamlet Birds", False),
        ("Counting Grey Wading Birds", "Counting Grey Wading Birds Quickly", False),
        (TITLE, f"{TITLE} Quickly", True),
        (TITLE, f"{TITLE} Very Quickly", False),
        (TITLE, f"Reliably {TITLE} Quickly", False),
        (TITLE, f"{TITLE} Revisited", False),
        (f"{TITLE} Quickly", f"{TITLE} Indoors", False),
        (TITLE, f"{TITLE}: Lessons of Three Long Winters", True),
        ("Counting Birds", "Counting Birds: Lessons of Three Long Winters", False),
    ],
)
def test_a_revised_title(first, other, is_same):
    assert is_revision(first, other) == is_revision(other, first) == is_same


def test_near_titles_share_several_telling_words():
    index = TitleIndex([(1, TITLE.lower()), (2, "a boat from the north"), (3, "wading birds")])
    assert sorted(index.near("Wading Birds from a Boat")) == [1, 3]
    assert index.near("From the Moon") == []


def test_a_record_is_known_by_all_its_ids():
    def ids(**facts):
        return Identity.of(Record(paper(TITLE, **facts))).ids

    assert ids(id="Heron00001") == ids(url=FORUM) == ((Kind.OPENREVIEW, "Heron00001"),)
    assert ids(id="arXiv:2699.00001", doi=DOI) == ((Kind.DOI, DOI), (Kind.ARXIV, "2699.00001"))
    assert ids(url=PAGE) == ()


def test_a_work_with_neither_title_nor_abstract_is_known_by_its_place():
    first, other = (Identity.of(Record(paper(page=page))) for page in "12")
    assert first.abstract and first.abstract != other.abstract
    assert Identity.of(Record(paper(TITLE))).abstract is None
    assert (
        Identity.of(Record(paper(abstract=ABSTRACT))).abstract
        == fingerprints.of_abstract(ABSTRACT)[0]
    )
    assert fingerprints.of_abstract("…") == () and fingerprints.of_title(
        "?"
    ) != fingerprints.of_title("!")


@pytest.mark.parametrize(
    ("ours", "theirs", "kinds"),
    [
        ([(Kind.DOI, "a")], [(Kind.DOI, "b")], {Kind.DOI}),
        ([(Kind.DOI, "a"), (Kind.DOI, "b")], [(Kind.DOI, "b")], set()),
        ([(Kind.DOI, "a")], [(Kind.ARXIV, "b")], set()),
        ([(Kind.TITLE_HASH, "a")], [(Kind.TITLE_HASH, "b")], set()),
    ],
)
def test_only_public_ids_of_one_kind_clash(ours, theirs, kinds):
    assert clashing_kinds(ours, theirs) == kinds
