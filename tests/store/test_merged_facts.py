"""Which of two accounts of one paper gives each fact."""

import pytest

from paperreader.domain.records import Trust
from paperreader.store.facts import SourcedPaper
from paperreader.store.merging import merged
from paperreader.text.names import OTHERS, Name
from tests.store.stores import ADA, ARXIV, BO, DOI, EVA, FORUM, TITLE, entry, fact, paper

LIST, FILE, EDIT = Trust.LIST, Trust.FILE, Trust.EDIT
REGISTRY, SITE = Trust.REGISTRY, Trust.CONFERENCE
PREPRINT = {"title": "Draft", "authors": (ADA,), "url": ARXIV, "year": 2024, "doi": "10.5555/draft"}
PUBLISHED = {"title": "Final", "authors": (BO,), "venue": "ICLR", "url": "https://example.org/a"}


def account(trust, **facts):
    return SourcedPaper.of(paper(**facts), trust)


def assert_has(result, **facts):
    assert {name: fact(result.paper, name) for name in facts} == facts


@pytest.mark.parametrize(
    ("name", "old_trust", "old", "new_trust", "new", "winner"),
    [
        ("area", FILE, "birds", FILE, "boats", "new"),
        ("area", FILE, "birds", SITE, "boats", "new"),
        ("area", SITE, "birds", FILE, "boats", "old"),
        ("area", SITE, None, LIST, "boats", "new"),
        ("area", LIST, "birds", SITE, None, "old"),
        ("area", EDIT, "birds", SITE, "boats", "old"),
        ("area", EDIT, "birds", EDIT, "boats", "new"),
        ("area", LIST, "birds", LIST, "boats", "new"),
        ("area", FILE, "birds", FILE, "Birds", "new"),
        ("decision", EDIT, "accepted", SITE, "oral", "old"),
        ("decision", SITE, "oral", EDIT, "accepted", "new"),
        ("decision", FILE, "oral", SITE, "accepted", "old"),
        ("decision", SITE, "accepted", FILE, "oral", "new"),
        ("decision", SITE, "accepted", LIST, "oral", "old"),
        ("decision", SITE, "accepted", FILE, "rejected", "old"),
        ("decision", SITE, "submitted", FILE, "rejected", "new"),
        ("decision", SITE, "poster", FILE, "oral", "old"),
        ("url", FILE, FORUM, SITE, "https://example.org/a", "old"),
        ("url", SITE, "https://example.org/a", FILE, FORUM, "new"),
        ("url", FILE, "https://example.org/a", FILE, "https://example.org/b", "new"),
        ("url", FILE, FORUM, FILE, f"{FORUM}&noteId=1", "new"),
        ("page", FILE, "7-19", SITE, "7", "old"),
        ("page", FILE, "7-19", SITE, "8", "new"),
        ("issued", SITE, "2020", FILE, "2020-05-17", "new"),
        ("issued", SITE, "2020", FILE, "2021-05-17", "old"),
        ("volume", FILE, "7-8", SITE, "7", "new"),
        ("title", LIST, "HeronNet", LIST, TITLE, "new"),
        ("title", LIST, TITLE, LIST, "HeronNet", "old"),
        ("title", LIST, "Counting Birds from Boats", LIST, TITLE, "old"),
        ("title", LIST, "", LIST, "HeronNet", "new"),
        ("title", LIST, TITLE, FILE, "HeronNet", "new"),
        ("title", FILE, "HeronNet", LIST, TITLE, "old"),
        ("title", FILE, TITLE, FILE, "HeronNet", "new"),
        ("title", FILE, "Über Herons", FILE, "Uber herons", "old"),
        ("title", FILE, "Über Herons", SITE, "Uber herons", "new"),
        ("abstract", FILE, r"We \emph{count}.", FILE, "We count.", "old"),
        ("authors", FILE, ("Mira Müller",), FILE, ("Mira Muller",), "old"),
        ("authors", FILE, ("Mira Muller",), FILE, ("Mira Müller",), "new"),
        ("authors", FILE, (ADA, BO), SITE, ("A. Okoro", "B. Lim"), "old"),
        ("authors", SITE, ("A. Okoro", "B. Lim"), FILE, (ADA, BO), "new"),
        ("authors", FILE, (ADA,), SITE, ("AB Okoro",), "old"),
        ("authors", FILE, (ADA,), SITE, ("ADA OKORO",), "old"),
        ("authors", FILE, (ADA, BO), SITE, ("A. Okoro",), "new"),
        ("authors", FILE, (ADA,), SITE, ("E. Ruiz",), "new"),
        ("authors", FILE, ("Adaeze Okoro",), SITE, (ADA,), "new"),
        ("authors", FILE, ("A. Okoro",), SITE, ("A. B. Okoro",), "new"),
        ("author", FILE, (Name("Okoro", "Ada"),), SITE, (Name("Ruiz", "Eva"),), "new"),
        ("entry", FILE, entry("first"), FILE, entry("second"), "old"),
        ("entry", FILE, entry(""), FILE, entry("second"), "new"),
        ("entry", FILE, entry("first"), FILE, entry("first", "title"), "new"),
        ("entry", FILE, entry("first", overruled=("title",)), FILE, entry("second"), "new"),
        (
            "entry",
            FILE,
            entry("a", overruled=("DOI",)),
            FILE,
            entry("b", overruled=("URL",)),
            "old",
        ),
    ],
    ids=str,
)
def test_one_fact(name, old_trust, old, new_trust, new, winner):
    result = merged(account(old_trust, **{name: old}), account(new_trust, **{name: new}))
    expected = {"old": (old, old_trust), "new": (new, new_trust)}[winner]
    assert (fact(result.paper, name), *result.trust.values()) == expected


def test_a_more_exact_decision_does_not_speak_for_the_other_facts():
    exact, vague = (
        account(FILE, decision="oral", area="birds"),
        account(SITE, decision="accepted", area="boats"),
    )
    assert_has(merged(exact, vague), decision="oral", area="boats")


def test_the_paper_keeps_its_id_and_key():
    result = merged(account(LIST, id="old", key="a"), account(SITE, id="new", key="b")).paper
    assert (result.id, result.key) == ("old", "a")


def test_a_fact_that_the_user_deleted_stays_deleted():
    deleted = merged(account(FILE, area="birds"), SourcedPaper(paper(), {"area": EDIT}))
    assert deleted.paper.area is None
    assert merged(deleted, account(SITE, area="boats")).paper.area is None


def test_a_backups_word_on_a_fact_that_it_lacks_erases_nothing():
    for old, new in ((FILE, SITE), (LIST, FILE), (LIST, LIST)):
        result = merged(account(old, title=TITLE), SourcedPaper(paper(), {"source_title": new}))
        assert result.paper.title == TITLE


def test_a_correction_marks_the_users_entry_as_outdated():
    old = account(FILE, title="Old", entry=entry("a", "title"))
    assert_has(
        merged(old, account(EDIT, title="New")), entry=entry("a", "title", overruled=("title",))
    )
    assert_has(merged(old, account(SITE, title="New")), entry=entry("a", "title"))


def test_shortened_authors_do_not_replace_full_ones_but_the_other_facts_do():
    names = Name("Okoro", "Ada"), Name("Lim", "Bo")
    full = account(FILE, authors=(ADA, BO), author=names, area="birds")
    cut = account(SITE, authors=(ADA,), author=(names[0], OTHERS), area="boats")
    for result in (merged(full, cut), merged(cut, full)):
        assert_has(result, authors=(ADA, BO), author=names, area="boats")


@pytest.mark.parametrize("order", [1, -1])
@pytest.mark.parametrize(
    ("first", "second", "venue", "year"),
    [
        (account(FILE, venue="ICLR", year=2026), account(SITE, year=2025), "ICLR", 2026),
        (account(FILE, year=2026), account(SITE, year=2025), None, 2025),
        (
            account(FILE, venue="ICML", year=2026),
            account(SITE, venue="ICLR", year=2025),
            "ICLR",
            2025,
        ),
        (
            account(SITE, venue="arXiv", year=2025),
            account(FILE, venue="ICLR", year=2026),
            "ICLR",
            2026,
        ),
        (account(SITE, venue="arXiv", year=2025), account(FILE, venue="ICLR"), "ICLR", 2025),
        (account(SITE, venue="arXiv", year=2025), account(FILE, year=2026), "arXiv", 2025),
        # A list's venue and year go together, as soon as a better source places the paper.
        (account(LIST, venue="ICML", year=2026), account(FILE, venue="ICLR"), "ICLR", None),
        (account(LIST, venue="ICML", year=2026), account(FILE, title=TITLE), "ICML", 2026),
        (account(LIST, venue="ICML", year=2026), account(FILE, url=ARXIV), "ICML", 2026),
        (
            account(LIST, venue="ICML", year=2026),
            account(LIST, title=TITLE, url=ARXIV),
            "ICML",
            2026,
        ),
        (account(LIST, venue="ICML", year=2026), account(FILE, title=TITLE, url=ARXIV), None, None),
        (account(LIST, venue="ICML", year=2026), account(FILE, type="book"), None, None),
        (
            account(LIST, venue="ICML"),
            account(FILE, type="article", eprint="2699.00001"),
            None,
            None,
        ),
        (
            account(LIST, venue="ICML"),
            account(REGISTRY, type="article", eprint="2699.00001"),
            "ICML",
            None,
        ),
        (
            account(LIST, venue="ICML"),
            account(REGISTRY, type="book", eprint="2699.00001"),
            None,
            None,
        ),
    ],
)
def test_venue_and_year(first, second, venue, year, order):
    assert_has(merged(*[first, second][::order]), venue=venue, year=year)


def test_a_list_adds_a_decision_only_for_the_same_edition():
    old = account(FILE, venue="ICLR", year=2026)
    assert_has(
        merged(old, account(LIST, venue="ICLR", year=2026, decision="oral")), decision="oral"
    )
    assert_has(merged(old, account(LIST, venue="ICML", year=2026, decision="oral")), decision=None)


def test_of_two_lists_the_first_places_the_paper():
    old, new = account(LIST, venue="ICLR", year=2025), account(LIST, venue="ICML", year=2026)
    assert_has(merged(old, new), venue="ICLR", year=2025)


@pytest.mark.parametrize("order", [1, -1])
def test_the_published_version_replaces_even_a_better_trusted_preprint(order):
    accounts = [account(SITE, **PREPRINT, area="birds", language="en"), account(FILE, **PUBLISHED)]
    result = merged(*accounts[::order])
    assert_has(result, **PUBLISHED, year=None, doi=None, area="birds", language="en")


@pytest.mark.parametrize("order", [1, -1])
@pytest.mark.parametrize(
    "published",
    [account(FILE, venue="ICLR"), account(LIST, title="Nickname", authors=(BO,), venue="ICLR")],
)
def test_a_preprint_keeps_what_the_published_version_does_not_describe(published, order):
    preprint = account(REGISTRY, **PREPRINT, eprint="2699.00001")
    result = merged(*[preprint, published][::order])
    assert_has(result, title="Draft", authors=(ADA,), url=ARXIV, venue="ICLR", doi=None)


@pytest.mark.parametrize("order", [1, -1])
@pytest.mark.parametrize("other", [{"area": "birds"}, {"area": "birds", "type": "article"}])
def test_a_preprint_loses_nothing_to_an_account_that_is_not_published(other, order):
    assert_has(merged(*[account(FILE, **PREPRINT), account(FILE, **other)][::order]), **PREPRINT)


@pytest.mark.parametrize("order", [1, -1])
def test_two_published_accounts_fill_each_others_gaps(order):
    accounts = [account(FILE, venue="ICLR", doi=DOI), account(FILE, venue="ICLR", year=2026)]
    assert_has(merged(*accounts[::order]), doi=DOI, year=2026)


def test_correcting_the_venue_or_the_type_changes_nothing_else():
    assert_has(merged(account(FILE, **PREPRINT), account(EDIT, venue="ICLR")), **PREPRINT)
    assert_has(
        merged(account(FILE, **PUBLISHED), account(EDIT, type="article", year=2020)), year=2020
    )


def test_a_corrected_title_outlasts_publication_and_a_corrected_year_does_not():
    preprint = merged(account(FILE, **PREPRINT), account(EDIT, title="Mine", year=2020))
    result = merged(preprint, account(FILE, **PUBLISHED, year=2026))
    assert_has(result, title="Mine", authors=(BO,), year=2026)


def test_a_paper_that_the_user_calls_a_preprint_stays_one():
    preprint = merged(account(FILE, **PREPRINT), account(EDIT, type="article"))
    assert_has(merged(preprint, account(FILE, **PUBLISHED)), type="article", doi="10.5555/draft")


@pytest.mark.parametrize(
    ("old_entry", "trust", "new_entry", "is_dropped"),
    [
        (entry("a", "volume"), FILE, entry("a"), True),
        (entry("a", "volume"), FILE, entry("b"), False),
        (entry("", "volume"), FILE, entry(""), False),
        (entry("a", "volume"), SITE, entry("a"), False),
        (entry("a"), FILE, entry("a"), False),
        (entry("a", "volume", overruled=("volume",)), FILE, entry("a"), False),
        (None, FILE, entry("a"), False),
    ],
)
def test_a_field_goes_when_the_user_takes_it_out_of_their_entry(
    old_entry, trust, new_entry, is_dropped
):
    old = account(trust, volume="3", authors=(EVA,), entry=old_entry)
    result = merged(old, account(FILE, entry=new_entry))
    assert_has(result, volume=None if is_dropped else "3", authors=(EVA,))
