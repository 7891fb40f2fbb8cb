import json
from datetime import date, time

import openpyxl
import pytest
from hypothesis import given

from paperreader.formats.moments import UnclearError, read_span
from tests.soup import soup

TALK = {
    "kind": "oral",
    "session": None,
    "start": "2026-04-23T15:15:00-03:00",
    "end": "2026-04-23T15:25:00-03:00",
    "room": "201 C",
    "position": None,
}


def events(library, path):
    report = library.import_file(path, venue="ICLR 2026")
    return list(library.search("herons")[0].events), report.remarks


@pytest.mark.parametrize(
    "columns",
    [
        {"session_date": "2026-04-23", "session_start": "15:15", "session_end": "15:25"},
        {"Date": "4/23/2026", "Start": "3:15 PM", "End": "3:25 p.m."},
        {"date": "23.04.26", "time": "15:15–15:25"},
        {"Date": "Apr 23", "Start": "15:15", "End": "15:25"},
        {"Day": "Thursday, April 23rd", "Time": "3:15-3:25pm"},
        {"Session Time": "Thu 23 Apr 11:15 a.m. PDT — 11:25 a.m. PDT"},
        {"starttime": "2026-04-23T18:15Z", "endtime": "2026-04-23T11:25:00.000-07:00"},
        {"Start Time": "2026-04-24 03:15:00+09:00", "End Time": "2026-04-24T03:25+0900"},
        {"日期": "2026年4月23日", "时间": "15：15 - 15：25"},
        {"day": 46135, "start": "15h15", "end": "15:25:00"},
    ],
)
def test_a_time_however_it_is_written(library, write, columns):
    path = write("a.json", [{"title": "On Herons", "Room": "201 C", **columns}])
    assert events(library, path) == ([TALK], [])


def test_a_spreadsheets_own_dates_and_numbers(library, tmp_path):
    book = openpyxl.Workbook()
    book.active.append(["Title", "Date", "Start", "End", "Room", "Board"])
    book.active.append(["On Herons", date(2026, 4, 23), time(15, 15), time(15, 25), "201 C", 12.0])
    book.save(tmp_path / "a.xlsx")
    assert events(library, tmp_path / "a.xlsx") == (
        [TALK | {"kind": "poster", "position": "12"}],
        [],
    )


@pytest.mark.parametrize(
    ("day", "start", "cause"),
    [
        ("04/05/2026", "10:00", "day or the month first"),
        ("", "10:00", "has no day"),
        ("2026-04-31", "10:00", "is no day and time"),
        ("2026-04-23", "10:00 AEST", "not known, AEST"),
    ],
)
def test_an_unclear_time_is_left_out_and_its_cause_named(library, write, day, start, cause):
    path = write("a.csv", f"title,room,session_date,start\nOn Herons,201 C,{day},{start}")
    (event,), (remark,) = events(library, path)
    assert (event["start"], event["room"]) == (None, "201 C") and cause in remark


def test_a_bibliographys_columns_are_no_programme(library, write):
    path = write("a.csv", "title,date,location,start,end\nOn Herons,2026-04-23,Oslo,11,19")
    assert events(library, path) == ([], [])


def test_our_own_json_and_a_backup_bring_events_back(shell, write, monkeypatch, tmp_path):
    shell("import", write("a.json", [{"title": "On Herons", "events": [TALK]}]), "--bookmark")
    shell("export", "-o", "out.json")
    shell("backup", "backup.json")
    for number, command in enumerate((("import", "out.json"), ("restore", "backup.json"))):
        monkeypatch.setenv("PAPERREADER_HOME", str(tmp_path / str(number)))
        shell(*command)
        assert json.loads(shell("search", "herons", "--json").stdout)[0]["events"] == [TALK]


_PIECES = soup(
    ["2026", "04", "23", "99", "0", "-", "/", ":", "T", "Z", "+", " ", "pm", "Apr", "utc"]
)


@given(_PIECES, _PIECES, _PIECES)
def test_any_text_gives_a_time_or_a_cause(day, start, end):
    try:
        first, _ = read_span(day, start, end, 2026)
    except UnclearError as error:
        assert str(error).startswith(("has", "is", "may"))
    else:
        assert date.fromisoformat(first[:10])
