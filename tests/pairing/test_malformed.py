"""Each kind of malformed file or parcel is refused whole, and its sound twin is read."""

import json

import pytest

from paperreader.pairing import reading
from paperreader.pairing.folder import FORMAT, NEWER, File
from paperreader.store.parcels import Parcel
from paperreader.store.preferences import MOST_SEARCHES
from paperreader.store.sync.unpacking import END_OF_TIME

DEVICE = "0123456789ab"
CHANGE = {
    "time": 5, "device": "desk", "turn": 1, "paper": "id", "has_cause": False, "anchor": 0,
    "field": "read", "value": True,
}  # fmt: skip
RECORD = {"digest": 7, "origin": "site:a", "trust": 20, "body": {"facts": {}}}
ENTRY = {"type": "article", "key": "a", "fields": [["title", "Tides"]]}


def file_of(body, subject="1", **parcel):
    parcels = [{"name": f"{subject}/{DEVICE}", "version": 9, "body": body} | parcel]
    return {"paperreader_pairing": FORMAT, "device": DEVICE, "name": "desk", "parcels": parcels}


def with_change(**change):
    return file_of({"anchors": [{"time": 1, "digest": 7}], "changes": [CHANGE | change]})


def with_record(**record):
    return with_change(field="record", value=None, record=RECORD | record)


@pytest.fixture
def read(store, write):
    def read(content):
        path = write("1.json", content)
        return reading.read(File(str(path), path.stat().st_size, ""), store.parcels)

    return read


@pytest.fixture
def check(read):
    def check(make, sound, *malformed):
        assert len(read(make(sound)).parcels) == 1
        for value in malformed:
            incoming = read(make(value))
            assert "damaged" in incoming.trouble and not incoming.parcels, value

    return check


@pytest.mark.parametrize(
    ("part", "values"),
    [
        ("time", [5, "5", 5.0, True, END_OF_TIME, -END_OF_TIME]),
        ("device", ["desk", 7, None]),
        ("turn", [1, None, 2**62]),
        ("paper", ["id", 7]),
        ("anchor", [0, 1, "0"]),
        ("field", ["seen", 7, "unknown", "highlights", "others", "record"]),
    ],
)
def test_the_parts_of_a_change(check, part, values):
    check(lambda value: with_change(**{part: value}), *values)


def test_only_a_records_action_has_a_record(check):
    check(lambda field: with_change(field=field, record=RECORD, value=None), "record", "read")


@pytest.mark.parametrize(
    ("field", "sound", "faults"),
    [
        (
            "key:a",
            {"key": "a", "use": 1, "is_main": True},
            [{"key": "a b"}, {"key": 7}, {"use": 9}, {"is_main": "yes"}],
        ),
        ("alias:a", {"kind": 2, "is_main": False}, [{"kind": 9}, {"is_main": 0}]),
        ("pdf:one", {"name": "a.pdf", "is_chosen": True}, [{"name": 7}, {"is_chosen": 1}]),
        ("removed", {"seen": {"a": 1}, "is_local": False}, [{"seen": {"a": "1"}}, {"seen": [1]}]),
        ("settled:note", {"replaces": [1]}, [{"replaces": ["1"]}]),
        (
            "note",
            {"text": "Mine.", "replaces": [1]},
            [{"text": None}, {"text": 7}, {"replaces": ["1"]}],
        ),
        (
            "highlight:a",
            {"text": "Words.", "replaces": [1]},
            [{"text": 7}, {"page": "1"}, {"replaces": ["1"]}],
        ),
        (
            "from:bo",
            {"name": "Bo", "bookmarked": True, "note": ""},
            [{"bookmarked": "yes"}, {"note": 7}, {"age": 7}],
        ),
    ],
)
def test_the_parts_of_an_action(check, field, sound, faults):
    check(lambda fault: with_change(field=field, value=sound | fault), {}, *faults)


@pytest.mark.parametrize(
    ("field", "values"),
    [
        ("fingerprints", [[1], ["1"], 1]),
        ("bookmarked", [True, "yes"]),
        ("progress", [5, "5", float("nan")]),
        ("bookmarked_at", [1.5, float("inf")]),
        ("tag:a", ["A", 7]),
    ],
)
def test_a_simple_value(check, field, values):
    check(lambda value: with_change(field=field, value=value), *values)


def test_a_list_of_marks_cannot_be_set_whole(check):
    check(lambda field: with_change(field=field, value=None), "read", "highlights", "others")


def test_an_alias_is_one_line(check):
    value = {"kind": 2, "is_main": False}
    check(lambda alias: with_change(field=f"alias:{alias}", value=value), "a", "", "a\nb")


@pytest.mark.parametrize(
    ("part", "values"),
    [
        ("digest", [7, "7"]),
        ("origin", ["a", 7]),
        ("trust", [None, 7, "20", 20.0]),
        ("trust", [20, True]),
    ],
)
def test_the_parts_of_a_record(check, part, values):
    check(lambda value: with_record(**{part: value}), *values)


@pytest.mark.parametrize(
    ("part", "values"),
    [
        ("id", ["a", 7]),
        ("pdf", ["one", 7]),
        ("key", ["a", "a b"]),
        ("events", [["a"], [7], "a"]),
        ("prints", [[1], ["1"]]),
        ("trust", [{"year": 20}, {"year": 7}]),
        (
            "marks",
            [
                {"tags": ["a"]},
                {"others": [{"name": 7}]},
                {"tags": "a"},
                {"tags": [7]},
                {"read": "yes"},
            ],
        ),
    ],
)
def test_the_body_of_a_record(check, part, values):
    check(lambda value: with_record(body={"facts": {}, part: value}), *values)


@pytest.mark.parametrize(
    ("name", "values"),
    [
        ("source_title", ["Tides", 7]),
        ("year", [2020, "2020", 2**62]),
        ("rating", [7.5, "7"]),
        ("authors", [["Ada"], "Ada", [7]]),
        ("author", [[{"family": "Okoro"}], [{"family": 7}]]),
        ("issued", ["2020-05", "2020-13", "May"]),
        ("posters", [[{"start": "2026-04-23T10:30"}], [{"room": 7}], [{"start": "soon"}]]),
        ("original:bibtex", [ENTRY, ENTRY | {"key": 7}, ENTRY | {"fields": [["title", 7]]}]),
        ("original:csl", [ENTRY | {"fields": [["volume", 7]]}, ENTRY | {"fields": [[7, 7]]}]),
    ],
)
def test_the_facts_of_a_record(check, name, values):
    check(lambda value: with_record(body={"facts": {name: value}}), *values)


@pytest.mark.parametrize(
    ("name", "values"),
    [
        ("style", ["apa", "/styles/mine.csl", True]),
        ("one_line", [False, "yes"]),
        ("saved_searches:any thing", [True, 1]),
    ],
)
def test_the_value_of_a_preference(check, name, values):
    def make(value):
        return file_of({"history": [], "items": {name: {"time": 1, "value": value}}}, "preferences")

    check(make, *values)


def test_the_other_parts_of_the_preferences(check):
    def make(name="one_line", time=9, history=()):
        body = {"history": history, "items": {name: {"time": time, "value": True}}}
        return file_of(body, "preferences")

    check(
        lambda name: make(name), "followed:cs.LG", "followed:../a", "vaults:/notes", "signatures:a"
    )
    check(lambda time: make(time=time), 0, -1, 10, "1")
    check(
        lambda history: make(history=history),
        ["a"] * MOST_SEARCHES,
        "a",
        [7],
        ["a"] * (MOST_SEARCHES + 1),
    )


def test_the_frame_of_a_file(check):
    check(lambda body: file_of(body), {}, [], {"anchors": [{"time": "1", "digest": 7}]})
    check(lambda subject: file_of({}, subject), "7", "0", "../7", "")
    check(lambda version: file_of({}, version=version), 9, "9", END_OF_TIME)
    check(lambda device: file_of({}) | {"device": device}, DEVICE, "desk", 7)
    check(lambda name: file_of({}) | {"name": name}, "desk", 7)
    check(lambda end: json.dumps(file_of({}))[:end], None, -1, 0)


def test_a_newer_or_huge_file_is_left_alone(read, monkeypatch):
    newer = {"paperreader_pairing": FORMAT + 1}
    for content in (json.dumps(newer)[:-1], {"first": "a" * 1000} | newer):
        assert read(content).trouble == NEWER
    monkeypatch.setattr(reading, "LARGEST", 10)
    assert "over the limit" in read(file_of({})).trouble


def test_a_file_gives_its_latest_time_and_only_parcels_that_are_news(store, read):
    assert [read(with_change(time=time)).latest for time in (5, 50)] == [9, 50]
    store.parcels.receive(Parcel(f"1/{DEVICE}", 9, "{}"))
    assert [len(read(file_of({}, version=version)).parcels) for version in (8, 9, 10)] == [0, 0, 1]
