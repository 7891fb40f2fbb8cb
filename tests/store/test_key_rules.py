"""Which paper has which citation key."""

import pytest

from paperreader.store.log.actions import Use, UseKey
from paperreader.store.replaying import replay
from tests.store.stores import (
    ADA,
    ARXIV,
    DOI,
    OTHER_TITLE,
    TITLE,
    add,
    add_one,
    bring_back,
    entry,
    last_cause,
    paper,
    remove,
    take_back,
)

HERONS, LAMPS = 1, 2
HERONS_KEY, LAMPS_KEY = "okorocounting", "okoroold"
SENT = "1/0123456789ab"


@pytest.fixture
def keys(store):
    add(store, paper(TITLE, authors=(ADA,), doi=DOI), paper(OTHER_TITLE, authors=(ADA,)))
    return store.keys


def apply(store, row, key, use=Use.CITED, is_main=False, **change):
    action = UseKey(key, use, is_main)
    return store.keys.apply(store.log.now().change(action)._replace(**change), action, row)


def logged(store, row):
    return [change.action for change in store.log.of_row(row) if not change.record]


def test_a_key_is_logged_once_for_each_further_use(store, keys):
    for use, is_news in (
        (Use.LISTED, True),
        (Use.CITED, True),
        (Use.CITED, False),
        (Use.FIXED, False),
    ):
        before = store.marks.revision()
        keys.hand_out([HERONS], use)
        assert (store.marks.revision() != before) == is_news
    assert logged(store, HERONS) == [
        UseKey(HERONS_KEY, Use.LISTED),
        UseKey(HERONS_KEY, Use.CITED, True),
    ]
    assert keys.rows_of([HERONS_KEY, LAMPS_KEY], Use.CITED) == {HERONS_KEY: HERONS}


@pytest.mark.parametrize(
    ("use", "key"), [(Use.LISTED, "okoro2020counting"), (Use.FIXED, HERONS_KEY)]
)
def test_a_key_improves_until_it_may_be_in_a_manuscript(store, keys, use, key):
    keys.hand_out([HERONS], use)
    add(store, paper(TITLE, doi=DOI, year=2020))
    assert keys.current(HERONS) == key and store.papers.find(HERONS_KEY) == HERONS


def test_the_first_chosen_key_is_the_main_one_and_each_is_logged_once(store, keys):
    before = store.marks.revision()
    assert all(keys.choose(HERONS, key, Use.CITED) for key in ("mine", "second", "mine"))
    assert logged(store, HERONS) == [UseKey("mine", Use.CITED, True), UseKey("second", Use.CITED)]
    assert (keys.current(HERONS), keys.others([HERONS])) == ("mine", {HERONS: ["second"]})
    assert store.marks.revision() != before


@pytest.mark.parametrize("origin", [{"cause": 1}, {"cause": None, "parcel": SENT}])
def test_choosing_a_key_is_logged_though_an_import_or_another_device_had_it(store, keys, origin):
    store.log.write(
        store.log.now().change(UseKey("mine", Use.CITED, True))._replace(**origin), HERONS
    )
    keys.choose(HERONS, "mine", Use.CITED)
    assert len(logged(store, HERONS)) == 2


def test_a_key_in_use_is_not_given_to_another_paper(store, keys):
    keys.hand_out([HERONS], Use.FIXED)
    assert not keys.choose(LAMPS, HERONS_KEY.upper(), Use.CITED)
    assert (keys.current(LAMPS), logged(store, LAMPS), keys.clashes()) == (LAMPS_KEY, [], [])


def test_a_key_that_never_left_gives_way_to_a_chosen_one(keys):
    assert not keys.adopt(LAMPS, HERONS_KEY, Use.LISTED)
    assert keys.choose(LAMPS, HERONS_KEY, Use.CITED)
    assert keys.current_of([HERONS, LAMPS]) == {HERONS: "okorocountingwading", LAMPS: HERONS_KEY}


def test_a_listed_key_names_its_paper_but_is_not_its_main_one(store, keys):
    assert keys.adopt(HERONS, "old", Use.LISTED)
    assert (keys.current(HERONS), store.papers.find("old"), keys.fixed(HERONS)) == (
        HERONS_KEY,
        HERONS,
        [],
    )
    keys.choose(HERONS, "mine", Use.CITED)
    assert keys.choose(LAMPS, "old", Use.CITED) and keys.current(HERONS) == "mine"


def test_a_renamed_paper_keeps_its_old_key_and_its_new_one_through_a_replay(store, keys):
    keys.hand_out([HERONS], Use.CITED)
    before = store.marks.revision()
    keys.rename(HERONS, "new")
    assert keys.current(HERONS) == "new" and store.marks.revision() != before
    with store.database.transaction():
        replay(store, [HERONS])
    assert (keys.current(HERONS), keys.others([HERONS])) == ("new", {HERONS: [HERONS_KEY]})


@pytest.mark.parametrize(
    ("use", "cause", "winner"),
    [(Use.FIXED, None, LAMPS), (Use.LISTED, None, HERONS), (Use.CITED, 1, HERONS)],
)
def test_only_the_users_own_use_takes_a_key_from_another_paper(store, keys, use, cause, winner):
    keys.adopt(HERONS, "mine", Use.FIXED)
    assert apply(store, LAMPS, "mine", use, cause=cause) == (winner == LAMPS)
    assert store.papers.find("mine") == winner and keys.current(winner) == "mine"


def test_a_paper_that_loses_its_main_key_goes_by_its_next(store, keys):
    for key in ("mine", "second"):
        keys.adopt(HERONS, key, Use.FIXED)
    apply(store, LAMPS, "mine")
    assert keys.current(HERONS) == "second"


def test_another_devices_key_is_the_main_one_only_until_one_is_handed_out_here(store, keys):
    for key in ("theirs", "renamed"):
        apply(store, HERONS, key, is_main=True, parcel=SENT)
        assert keys.current(HERONS) == key
    keys.adopt(HERONS, "ours", Use.FIXED)
    apply(store, HERONS, "later", is_main=True, parcel=SENT)
    assert keys.current(HERONS) == keys.fixed(HERONS)[0] == "ours"


@pytest.mark.parametrize("order", [1, -1])
def test_one_key_for_two_papers_stays_with_ours_and_is_a_clash(store, keys, order):
    for row, parcel in [(HERONS, None), (LAMPS, SENT)][::order]:
        apply(store, row, "shared", is_main=True, parcel=parcel)
    assert keys.clashes() == [("shared", HERONS, LAMPS)]
    assert keys.current_of([HERONS, LAMPS]) == {HERONS: "shared", LAMPS: LAMPS_KEY}


def test_a_key_that_we_take_from_another_device_has_only_our_use(store, keys):
    apply(store, LAMPS, "shared", Use.CITED, parcel=SENT)
    keys.adopt(HERONS, "shared", Use.FIXED)
    assert keys.rows_of(["shared"]) == {"shared": HERONS} and not keys.rows_of(
        ["shared"], Use.CITED
    )


@pytest.mark.parametrize("is_taken_back", [False, True])
def test_a_key_waits_for_its_paper(store, is_taken_back):
    row = add_one(store, authors=(ADA,), doi=DOI)
    store.keys.hand_out([row], Use.FIXED)
    assert not store.keys.has_reserved()
    take_back(store, last_cause(store)) if is_taken_back else remove(store, row)
    assert store.keys.has_reserved() and store.papers.find(HERONS_KEY) is None
    other = add_one(store, "Counting Sheep", authors=(ADA,))
    returned = add_one(store, authors=(ADA,), doi=DOI, year=2020)
    assert store.keys.current_of([other, returned]) == {
        other: "okorocountingsheep",
        returned: HERONS_KEY,
    }


def test_a_key_that_was_only_listed_does_not_wait(store):
    store.keys.hand_out([add_one(store)], Use.LISTED)
    take_back(store, last_cause(store))
    assert not store.keys.has_reserved()


def test_a_removed_papers_key_still_waits_after_a_replay(store, keys):
    removal = remove(store, HERONS)
    store.log.write(store.log.now().change(UseKey("late", Use.FIXED)), HERONS, DOI)
    with store.database.transaction():
        replay(store, [HERONS])
    assert keys.has_reserved()
    bring_back(store, removal)
    assert keys.current(HERONS) == "late"


def test_a_paper_gets_the_shorter_key_when_the_one_that_held_it_is_taken_back(store):
    add_one(store, authors=(ADA,))
    first, row = last_cause(store), add_one(store, "Counting Sheep", authors=(ADA,))
    take_back(store, first)
    assert store.keys.current(row) == HERONS_KEY


def test_a_refused_key_is_granted_when_the_paper_that_held_it_is_taken_back(store):
    add_one(store, key="mine")
    first, report = last_cause(store), add(store, paper(OTHER_TITLE, key="mine"))
    assert (
        "the key mine is in use for another paper; cite this one as paperold" in report.remarks[0]
    )
    take_back(store, first)
    assert store.keys.current(report.details.rows[0]) == "mine"


def test_a_records_new_key_counts_as_an_update_once(store):
    row = add_one(store, url=ARXIV, key="first")
    before = store.papers.revision()
    reports = [add(store, paper(TITLE, url=ARXIV, key="second")) for _ in range(2)]
    assert [report.updated for report in reports] == [1, 0]
    assert store.papers.changed_since(before) == [row]


@pytest.mark.parametrize(("count", "use"), [(2, Use.FILED), (3, Use.FIXED)])
def test_a_whole_volume_is_not_the_users_bibliography(store, monkeypatch, count, use):
    monkeypatch.setattr("paperreader.store.intake.MOST_CITED", 2)
    names = ["ant", "bee", "cat"][:count]
    own = [paper(name, key=name, entry=entry(name), venue="Tides") for name in names]
    add(
        store,
        *own,
        paper("dog", key="dog", venue="Tides"),
        paper("elk", entry=entry(""), venue="Tides"),
    )
    uses = dict(store.database.all("SELECT key, use FROM keys"))
    assert uses == dict.fromkeys(names, use) | {"dog": Use.FIXED}
