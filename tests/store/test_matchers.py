"""Which paper of a store a record, an entry of a list or a printed reference is of."""

import pytest

from paperreader.domain.records import PdfFile, Record, Trust
from paperreader.store.identity import Identity
from paperreader.store.matching.matcher import Matcher
from paperreader.store.matching.references import ReferenceMatcher
from tests.store.stores import (
    ABSTRACT,
    ADA,
    ARXIV,
    BO,
    DOI,
    EVA,
    FORUM,
    OTHER_ABSTRACT,
    OTHER_ARXIV,
    OTHER_DOI,
    OTHER_FORUM,
    OTHER_TITLE,
    TITLE,
    add,
    add_one,
    last_cause,
    listed,
    paper,
    take_back,
    titles,
)

NEAR_TITLE, PAGE = "Counting Wading Birds from Moving Boats", "https://example.org/herons"
WHOLE = {"title": TITLE, "abstract": ABSTRACT, "authors": (ADA,)}
JOURNAL = {"type": "article-journal"}


def first_page(title, digest="one", **facts):
    return listed(title, **facts)._replace(is_first_page=True, pdfs=(PdfFile(digest, "/a.pdf"),))


def at_event(record):
    return record._replace(events=("site:7",))


@pytest.mark.parametrize(
    ("known", "new", "rows"),
    [
        ([WHOLE | {"url": FORUM}], WHOLE | {"url": OTHER_FORUM}, []),
        ([WHOLE | {"doi": DOI}], WHOLE | {"doi": OTHER_DOI}, []),
        ([WHOLE | {"doi": DOI, "url": ARXIV}], WHOLE | {"doi": OTHER_DOI}, [1]),
        ([WHOLE | {"url": ARXIV}], WHOLE | {"pdf_url": OTHER_ARXIV}, []),
        ([{"url": FORUM, "pdf_url": ARXIV}], {"url": FORUM, "pdf_url": OTHER_ARXIV}, [1]),
        ([{"title": TITLE, "doi": DOI, **JOURNAL}], {"title": OTHER_TITLE, "doi": DOI}, []),
        ([{"title": TITLE}, {"title": OTHER_TITLE, "doi": DOI}], WHOLE | {"doi": DOI}, [2, 1]),
        ([{"title": TITLE}, {"abstract": ABSTRACT}], WHOLE, [2, 1]),
        ([{"title": TITLE, "doi": DOI}, {"abstract": ABSTRACT}], WHOLE | {"doi": DOI}, [1, 2]),
        ([{"title": TITLE, "url": FORUM}, {"title": TITLE, "url": OTHER_FORUM}], WHOLE, [1]),
        ([{"title": TITLE, "venue": "ICLR"}, {"title": TITLE, "venue": "ICML"}], WHOLE, [1]),
        ([WHOLE, {"title": TITLE, "authors": (EVA,)}], {"title": TITLE}, [1]),
        ([{"title": TITLE, "authors": (ADA,)}, WHOLE | {"authors": (EVA,)}], {"title": TITLE}, [1]),
        (
            [WHOLE, {"title": OTHER_TITLE, "doi": DOI}],
            {"title": TITLE, "doi": DOI, "authors": (ADA,)},
            [2],
        ),
        (
            [{"title": TITLE}, {"title": OTHER_TITLE, "doi": DOI}],
            {"title": TITLE, "doi": DOI, "authors": (ADA,)},
            [2, 1],
        ),
        ([WHOLE, {"title": OTHER_TITLE, "doi": DOI}], WHOLE | {"doi": DOI}, [2, 1]),
    ],
)
def test_the_papers_of_a_full_record(store, known, new, rows):
    assert [add(store, paper(**facts)).added for facts in known] == [1] * len(known)
    new = paper(**new)
    assert Matcher(store).rows(new, Identity.of(Record(new))) == rows


def test_one_file_does_not_list_a_paper_under_two_titles(store):
    assert add(store, paper(**WHOLE), paper(**WHOLE | {"title": OTHER_TITLE})).added == 2


@pytest.mark.parametrize(
    ("known", "new", "is_same", "remark"),
    [
        (paper(TITLE), listed(TITLE), True, ""),
        (paper(TITLE), listed(NEAR_TITLE), True, f"“{NEAR_TITLE}” is taken for “{TITLE}”"),
        (paper(TITLE), listed(OTHER_TITLE), False, ""),
        (paper(TITLE), listed("Counting Wading Birds from a Moving Train"), False, ""),
        (paper(TITLE), listed(f"{TITLE}++"), False, ""),
        (paper(TITLE, authors=(ADA,)), listed(TITLE, authors=(EVA,)), False, ""),
        (paper(TITLE, url=ARXIV), listed(TITLE, url=OTHER_ARXIV), False, ""),
        (paper(TITLE, doi=DOI), listed(TITLE, doi=OTHER_DOI), True, ""),
        (paper(TITLE, venue="ICLR"), listed(TITLE, venue="ICML"), True, ""),
        (paper(TITLE, venue="ICLR"), listed(NEAR_TITLE, venue="ICML"), False, ""),
        (paper("Herons", venue="ICLR"), listed("Herons"), True, ""),
        (paper("Herons", venue="ICLR", authors=(ADA,)), listed("Herons", venue="ICML"), False, ""),
        (
            paper("Herons", venue="ICLR", authors=(ADA,)),
            listed("Herons", venue="ICML", authors=(ADA,)),
            True,
            "",
        ),
        (paper(abstract=ABSTRACT), listed(TITLE, abstract=ABSTRACT), True, ""),
        (paper(TITLE, abstract=ABSTRACT), listed(abstract=ABSTRACT), True, ""),
        (paper(TITLE, url=ARXIV), listed(url=ARXIV, abstract=OTHER_ABSTRACT), True, ""),
        (paper(abstract=ABSTRACT, url=ARXIV), listed(OTHER_TITLE, url=ARXIV), True, ""),
        (paper(TITLE, url=ARXIV), listed("HeronNet", url=ARXIV), True, ""),
        (paper(TITLE, url=ARXIV), listed(NEAR_TITLE, url=ARXIV), True, ""),
        (paper(TITLE, url=ARXIV), listed(OTHER_TITLE, url=ARXIV), True, "by its link"),
        (
            paper(TITLE, url=ARXIV, authors=(ADA,)),
            listed(OTHER_TITLE, url=ARXIV, authors=(EVA,)),
            False,
            "is left out",
        ),
        (paper(TITLE, url=PAGE), listed(url=PAGE), True, ""),
        (paper(TITLE, url=PAGE), listed("Counting Wading Birds from a Kite", url=PAGE), True, ""),
        (paper(TITLE, url=PAGE), listed(OTHER_TITLE, url=PAGE), False, ""),
        (paper(TITLE, url=PAGE, venue="ICLR"), listed(url=PAGE, venue="ICML"), False, ""),
        (at_event(Record(paper(TITLE))), at_event(listed(url=PAGE)), True, ""),
        (at_event(Record(paper(TITLE))), at_event(listed(OTHER_TITLE)), False, ""),
        (paper(TITLE, doi=DOI), first_page(TITLE, doi=DOI), True, ""),
        (paper(TITLE), first_page(TITLE), True, ""),
        (
            paper(TITLE, doi=DOI),
            first_page(OTHER_TITLE, doi=DOI),
            False,
            f"{DOI} on its first page",
        ),
        (first_page(TITLE), first_page(OTHER_TITLE), True, ""),
        # The other way round: a full record meets a paper that only a list has named.
        (listed(TITLE), paper(NEAR_TITLE), True, "is taken for"),
        (listed(TITLE, venue="ICML"), paper(TITLE, venue="ICLR"), True, ""),
        (listed(TITLE), paper(OTHER_TITLE), False, ""),
        (listed(TITLE), paper(abstract=NEAR_TITLE), False, ""),
        (paper(TITLE), paper(NEAR_TITLE), False, ""),
        (listed(TITLE, doi=DOI), paper(OTHER_TITLE, doi=DOI, **JOURNAL), True, "is taken for"),
        (first_page(TITLE, doi=DOI), paper(OTHER_TITLE, doi=DOI, **JOURNAL), False, ""),
        (
            first_page(TITLE),
            Record(paper(OTHER_TITLE), pdfs=(PdfFile("one", "/a.pdf"),)),
            True,
            "is taken for",
        ),
    ],
)
def test_an_entry_of_a_list_and_a_paper(store, known, new, is_same, remark):
    add(store, known)
    report = add(store, new)
    assert report.added == (not is_same)
    assert [remark in text for text in report.remarks] == ([True] if remark else [])


def test_an_entry_with_only_a_link_takes_no_other_papers_title(store):
    add_one(store, "Herons", abstract=ABSTRACT)
    row = add_one(store, "", url=ARXIV, abstract=OTHER_ABSTRACT)
    assert add(store, listed(url=ARXIV, abstract="Herons")).details.rows == [row]
    assert len(titles(store)) == 2


def test_an_entry_shows_that_a_bare_link_and_a_title_are_one_paper(store):
    add(store, paper(TITLE), listed(url=ARXIV))
    add(store, listed(TITLE, url=ARXIV))
    assert titles(store) == [TITLE]


def test_an_entry_with_another_papers_link_goes_by_its_title(store):
    herons, lamps = add_one(store, TITLE, url=ARXIV), add_one(store, OTHER_TITLE)
    for given in (listed(OTHER_TITLE, url=ARXIV), first_page(OTHER_TITLE, id="arXiv:2699.00001")):
        assert add(store, given).details.rows == [lamps]
    assert store.papers.find(ARXIV) == herons and store.papers.one(lamps).url is None


def test_near_titles_in_one_list_are_two_papers_and_a_third_is_near_neither(store):
    assert add(store, listed(TITLE), listed(NEAR_TITLE)).added == 2
    assert add(store, listed("Counting the Wading Bird from Moving Boats")).added == 1


def test_only_the_first_record_of_an_import_fills_a_listed_paper(store):
    add(store, listed(TITLE))
    assert add(store, paper(NEAR_TITLE), paper(f"{TITLE} Quickly")).added == 1


def test_a_described_paper_is_not_filled_though_the_library_has_listed_ones(store):
    add(store, listed(OTHER_TITLE), paper(TITLE, venue="ICML"))
    assert add(store, paper(TITLE, venue="ICLR"), paper(NEAR_TITLE)).added == 2


def test_a_lists_event_number_leads_no_other_record_to_its_paper(store):
    add(store, paper(TITLE))
    add(store, at_event(listed(TITLE)))
    assert add(store, at_event(Record(paper(abstract=OTHER_ABSTRACT)))).added == 1


def test_taking_back_one_of_two_near_papers_lets_an_entry_join_the_other(store):
    add(store, paper(TITLE))
    add(store, paper(NEAR_TITLE))
    second = last_cause(store)
    add(store, listed("Counting the Wading Bird from Moving Boats"))
    take_back(store, second)
    assert titles(store) == [TITLE]


KNOWN = {"title": TITLE, "authors": (ADA, BO), "year": 2020}
SHORT = KNOWN | {"title": "Counting Wading Birds"}


@pytest.mark.parametrize(
    ("known", "text", "is_found"),
    [
        (KNOWN, f"Ada Okoro and Bo Lim. {TITLE}. In Tides, 2020.", True),
        (KNOWN, f"Ada Okoro. {TITLE}. In Tides, 1999.", True),
        (KNOWN, f"Bo Lim. {TITLE}. In Tides, 2020.", True),
        (KNOWN, f"Eva Ruiz. {TITLE}. In Tides, 2020.", False),
        (KNOWN, f"Ada Okoro. {OTHER_TITLE}. In Tides, 2020.", False),
        (KNOWN, f"Ada Okoro. {NEAR_TITLE}. In Tides, 2022.", True),
        (KNOWN, f"Ada Okoro. {NEAR_TITLE}. In Tides.", True),
        (KNOWN | {"year": None}, f"Ada Okoro. {NEAR_TITLE}. In Tides, 2022.", True),
        (KNOWN, f"Ada Okoro. {NEAR_TITLE}. In Tides, 2023.", False),
        (KNOWN, f"Bo Lim. {NEAR_TITLE}. In Tides, 2020.", False),
        (KNOWN, "Ada Okoro. Counting Wading Birds from a Moving Train. In Tides, 2020.", False),
        (SHORT, "Ada Okoro. Counting wading birds. In Tides, 2022.", True),
        (SHORT, "Ada Okoro. Counting wading birds. In Tides, 2023.", False),
        (SHORT, "Ada Okoro. Counting wading bird. In Tides, 2020.", False),
        (SHORT, "Bo Lim. Counting wading birds. In Tides, 2020.", False),
        (SHORT, "A. Okoro, Counting wading birds, Tides 3 (2020).", True),
        (KNOWN | {"title": "Herons"}, "Ada Okoro. Herons. In Tides, 2020.", True),
        (KNOWN | {"title": "Herons"}, "Ada Okoro. Egrets, herons, and storks. Tides, 2020.", False),
        (KNOWN | {"authors": ()}, f"Eva Ruiz. {TITLE}. In Tides, 2023.", True),
        (KNOWN | {"authors": ()}, f"Eva Ruiz. {TITLE}. In Tides, 2024.", False),
        (KNOWN | {"authors": ()}, f"Eva Ruiz. {NEAR_TITLE}. In Tides, 2020.", False),
        (SHORT | {"authors": ()}, "Eva Ruiz. Counting wading birds. In Tides, 2020.", False),
        (KNOWN | {"url": ARXIV}, "Ada Okoro. Some old name. arXiv:2699.00001, 2020.", True),
        (KNOWN | {"url": ARXIV}, "Eva Ruiz. Wading birds from a boat. arXiv:2699.00001.", True),
        (KNOWN | {"url": ARXIV}, "Eva Ruiz. Some old name. arXiv:2699.00001, 2020.", False),
        (
            {"title": "", "url": ARXIV, "abstract": ABSTRACT},
            "Eva Ruiz. A name. arXiv:2699.00001.",
            True,
        ),
    ],
)
def test_a_printed_reference(store, known, text, is_found):
    row = add_one(store, **known)
    assert ReferenceMatcher(store.papers).row_of(text) == (row if is_found else None)


def test_a_reference_means_the_version_of_the_nearest_year(store):
    editions = [paper(**KNOWN | {"venue": "Tides", "year": year}) for year in (2019, 2021)]
    rows = add(store, *editions, trust=Trust.CONFERENCE).details.rows
    row_of = ReferenceMatcher(store.papers).row_of
    assert [row_of(f"Ada Okoro. {TITLE}. Tides, {year}.") for year in (2019, 2021)] == rows
    assert row_of(f"Ada Okoro. {NEAR_TITLE}. Tides, 2020.") is None


def test_the_signs_of_a_paper_are_pairs_of_its_words_and_its_public_ids(store):
    signs = ReferenceMatcher(store.papers).signs_of(add_one(store, "Wading Birds", url=ARXIV))
    assert set(signs) == {("wading", "birds"), ("2699", "00001")}
