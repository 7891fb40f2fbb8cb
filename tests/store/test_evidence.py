"""Which entries of a bibliography are one work."""

import pytest

from tests.samples import ABSTRACTS, paper


def entry(key, kind="article", **fields):
    given = {"title": "Deep Water", "author": "Ada Okoro and Bo Lim", "year": 2015} | fields
    given |= {"journal": "Tides"} if kind == "article" and "journal" not in given else {}
    return f"@{kind}{{{key},{','.join(f'{n}={{{v}}}' for n, v in given.items() if v)}}}\n"


PREPRINT = {"journal": "arXiv preprint arXiv:1399.00002", "year": 2013}


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ({}, {"kind": "book", "author": "Tor Vik and Bo Lim", "year": 2016}),
        ({}, {"kind": "book"}),
        ({}, {"kind": "phdthesis"}),
        ({}, {"kind": "online", "url": "https://example.org/a"}),
        ({}, {"year": 2016}),
        ({}, {"author": "Bo Lim and Ada Okoro"}),
        ({}, {"title": "Deep Water++"}),
        ({"title": "On C"}, {"title": "On C\\#"}),
        ({"pages": "1--2"}, {"pages": "77--78"}),
        ({"kind": "book", "edition": 1}, {"kind": "book", "edition": "2nd"}),
        ({"kind": "book", "year": 2014}, {"kind": "book"}),
        (PREPRINT, {"kind": "book"}),
        (PREPRINT, PREPRINT | {"title": "Deep Water++"}),
        ({"doi": "10.5555/b"}, {"doi": "10.5555/b", "title": "Shallow Ponds"}),
        ({"doi": "10.5555/b"}, {"doi": "10.5555/c"}),
        ({"eprint": "1399.00002"}, {"eprint": "1399.00002", "title": "Shallow Ponds"}),
    ],
    ids=str,
)
@pytest.mark.parametrize("order", [1, -1])
def test_different_works_stay_apart(library, write, one, other, order):
    for key, fields in [("a", one), ("b", other)][::order]:
        assert library.import_file(write(f"{key}.bib", entry(key, **fields))).added == 1
    assert library.get("a").id != library.get("b").id


@pytest.mark.parametrize(
    "other",
    [
        {"title": "{D}eep water.", "author": "Okoro, A. and others"},
        {"journal": "Tid. Tab."},
        {"doi": "10.5555/b", "year": 2016, "title": "Deep Water: a Review"},
    ],
    ids=str,
)
def test_copies_merge_and_are_named_and_counted(library, write, other):
    first = {"journal": "Tide Tables", "doi": "10.5555/b"}
    other = {"journal": "Tide Tables"} | other
    report = library.import_file(
        write("a.bib", entry("a", **first) + entry("b", **other) + "@misc{")
    )
    assert (report.added, report.updated + report.unchanged, len(report.skipped)) == (1, 1, 1)
    assert "b is merged with a (“Deep Water”)" in report.remarks[0]
    assert library.get("a").id == library.get("b").id
    assert "Deep Water}" in library.cite(["a"]) and other.get("title", "") in library.cite(["b"])


@pytest.mark.parametrize("order", [1, -1])
@pytest.mark.parametrize(
    "preprint", [PREPRINT, {"journal": "bioRxiv", "doi": "10.1101/p"}], ids=str
)
def test_a_preprint_is_cited_as_published(library, write, preprint, order):
    entries = [entry("a", **preprint), entry("b", volume=3, doi="10.5555/b")]
    reports = [
        library.import_file(write(f"{n}.bib", one)) for n, one in enumerate(entries[::order])
    ]
    assert "cited as published" in reports[1].remarks[0]
    for key in "ab":
        assert library.cite([key], "apa").endswith(
            "(2015). Deep Water. Tides, 3. https://doi.org/10.5555/b"
        )
        text = library.cite([key])
        assert "journal = {Tides}" in text and "2015" in text and "preprint" not in text


@pytest.mark.parametrize("order", [1, -1])
def test_the_users_preprint_follows_a_download(library, write, order):
    paths = [
        write("a.bib", entry("a", owner="me", **PREPRINT | {"year": 2025})),
        write(
            "b.json", [paper("Deep000001", "Deep Water", ABSTRACTS[0], ["Ada Okoro", "Tor Vik"])]
        ),
    ]
    for path in paths[::order]:
        library.import_file(path)
    text = library.cite(["a"])
    assert text.startswith("@inproceedings{a,") and "journal" not in text
    assert all(
        one in text for one in ("The Fourteenth", "{2026}", "Tor Vik", "owner", "1399.00002")
    )


def test_a_bare_title_joins_no_two_works(library, write):
    library.import_file(write("a.bib", entry("a") + entry("b", author="Tor Vik")))
    library.import_file(write("a.csv", "title\nDeep Water"))
    assert library.get("a").id != library.get("b").id
