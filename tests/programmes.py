"""Programmes in the shape and with the offsets of a conference's site."""

import gzip
import json
from datetime import datetime, timedelta, timezone

from tests.samples import PAPERS, paper
from tests.servers import site_files
from tests.shared import DATA


def slot(session, start, end, room, board=None, offset="-07:00"):
    """ICLR 2026 is at -03:00, so these hours are four behind the venue's."""
    day, time = start.split()
    times = {"starttime": f"2026-04-{day}T{time}:00{offset}"}
    times["endtime"] = f"2026-04-{day}T{end}:00{offset}"
    return {"session": session, "room_name": room, "poster_position": board, **times}


def board(number, day=23):
    return slot(f"Poster Session {day - 22}", f"{day} 11:15", "13:45", "Pavilion 3", f"#{number}")


def talk(session, start, end, room):
    return slot(f"Oral Session {session}", f"23 {start}", end, room)


_ORAL = {"venue": "ICLR 2026 Oral"}
SCHEDULED = [
    PAPERS[0] | {"talk": talk("1A", "06:30", "06:40", "Amphitheater"), "poster": board(1000, 24)},
    PAPERS[1] | {"poster": board(1002)},
    PAPERS[2] | {"poster": board(95)},
    PAPERS[3] | _ORAL | {"talk": talk("1B", "06:35", "06:45", "201 A/B")},
    PAPERS[4] | {"poster": board(900)},
    PAPERS[5] | _ORAL | {"talk": talk("1B", "06:45", "06:55", "201 A/B"), "poster": board(7)},
    PAPERS[6],
]
IDS = [one["url"].partition("=")[2] for one in SCHEDULED]


def icml_site(rows):
    """The real programme as its site gives it, with the offset changing as it is reported to."""
    papers = []
    for number, row in enumerate(rows):
        zone = timezone(timedelta(hours=(9, -7)[number % 2]))
        poster = {"session": row["session"] or None, "room_name": row["room"], "id": int(row["id"])}
        for ours, theirs in (("starttime", "time"), ("endtime", "end")) if row["date"] else ():
            time = datetime.fromisoformat(f"{row['date']}T{row[theirs]}+09:00")
            poster[ours] = time.astimezone(zone).isoformat()
        facts = {"venue": "ICML 2026 Poster", "url": row["paper"], "area": row["topic"]}
        facts["poster"] = poster | {"poster_position": row["pos"] and f"#{row['pos']}"}
        papers.append(paper("", row["title"], "", row["authors"], **facts))
    return {path.replace("iclr", "icml"): body for path, body in site_files(papers).items()}


def icml_rows():
    return json.loads(gzip.decompress((DATA / "icml2026-posters.json.gz").read_bytes()))
