"""What is stored of an entry that the user has retyped."""

import pytest

from paperreader import PaperReaderError
from paperreader.domain.records import Trust
from paperreader.formats.bibtex import read_text
from paperreader.store.corrections import correct
from tests.store.stores import (
    ADA,
    DOI,
    OTHER_DOI,
    OTHER_TITLE,
    TITLE,
    add,
    add_one,
    paper,
    revisions,
)

FIELDS = {"title": TITLE, "author": "Okoro, Ada", "journal": "Tides", "volume": "3", "doi": DOI}


def typed(key="mine", kind="article", **changed):
    fields = ", ".join(f"{tag} = {{{text}}}" for tag, text in (FIELDS | changed).items() if text)
    (record,) = read_text(f"@{kind}{{{key}, {fields}}}")
    return record.paper


@pytest.fixture
def row(store):
    return add_one(store, authors=(ADA,), doi=DOI, venue="Tides", decision="oral", volume="3")


def retyped(store):
    return dict(store.papers.one(1).source_reference.retyped)


def test_an_entry_that_is_saved_unchanged_stores_nothing(store, row):
    before = revisions(store), store.log.of_row(row)
    assert correct(store, DOI, typed(), typed()) == []
    assert (revisions(store), store.log.of_row(row)) == before


@pytest.mark.parametrize("is_own", [False, True])
@pytest.mark.parametrize(
    ("tag", "text", "in_our_entry", "in_own_entry"),
    [
        ("volume", "4", None, "{4}"),
        ("volume", "", "", ""),
        ("owner", "me", "{me}", "{me}"),
        ("abstract", "Words.", None, None),
    ],
)
def test_which_fields_are_kept_just_as_typed(
    store, row, is_own, tag, text, in_our_entry, in_own_entry
):
    add(store, *[typed()] * is_own)
    before = store.marks.revision()
    assert correct(store, DOI, typed(), typed(**{tag: text})) == [tag]
    assert retyped(store).get(tag) == (in_own_entry if is_own else in_our_entry)
    assert store.marks.revision() != before and store.records.is_corrected(row)


def test_a_field_that_is_typed_again_is_no_longer_deleted(store, row):
    correct(store, DOI, typed(), typed(volume=""))
    correct(store, DOI, typed(volume=""), typed(volume="5"))
    assert retyped(store) == {} and store.papers.one(row).source_reference.get("volume") == "5"


def test_a_new_venue_takes_the_old_ones_decision_with_it(store, row):
    correct(store, DOI, typed(), typed(volume="4"))
    assert store.papers.one(row).decision == "oral"
    assert correct(store, DOI, typed(), typed(kind="misc", journal="Ponds")) == ["type", "journal"]
    assert store.papers.one(row).decision is None


def test_names_that_are_only_split_anew_outrank_every_source(store, row):
    correct(store, DOI, typed(), typed(volume="4"))
    assert store.papers.sourced(row).trust["authors"] == Trust.FILE
    correct(store, DOI, typed(), typed(author="{Ada Okoro}"))
    add(store, paper(doi=DOI, authors=("Adaeze Okoro",)), trust=Trust.CONFERENCE)
    assert store.papers.one(row).authors == (ADA,)


def test_a_corrected_paper_is_found_by_its_old_and_its_new_names(store, row):
    correct(store, DOI, typed(), typed(title=OTHER_TITLE, doi=OTHER_DOI, author="Ruiz, Eva"))
    assert store.papers.find(OTHER_DOI) == row == add_one(store, OTHER_TITLE)
    assert add_one(store, authors=(ADA,)) == row and store.papers.one(row).title == OTHER_TITLE


def test_a_typed_key_must_be_free(store, row):
    add_one(store, OTHER_TITLE, key="taken")
    with pytest.raises(PaperReaderError, match="in use for another paper"):
        correct(store, DOI, typed(), typed("taken", volume="4"))
    before = store.papers.revision()
    assert correct(store, DOI, typed(), typed("free")) == [
        "key"
    ] and not store.records.is_corrected(row)
    assert store.keys.current(row) == "free" and store.papers.changed_since(before) == [row]


def test_each_key_cites_the_entry_that_came_with_it_until_the_paper_is_corrected(store):
    def cited_key():
        return (
            store.records.as_cited(1, store.papers.one(1), "second")
            .source_reference.originals["bibtex"]
            .key
        )

    add(store, typed(), typed("second"))
    assert cited_key() == "second"
    correct(store, DOI, typed(), typed(owner="me"))
    assert cited_key() == "mine"


def test_a_corrected_link_leads_a_replay_to_its_paper(store, row):
    correct(store, DOI, typed(), typed(url="https://example.org/mine"))
    assert store.traces.has("https://example.org/mine")
