"""Removing papers, and bringing them back."""

import json
from collections.abc import Sequence

from paperreader.domain.records import Trust
from paperreader.store.database import Database
from paperreader.store.filing import Filing
from paperreader.store.history import Journal
from paperreader.store.images import Image
from paperreader.store.keys import Keys, Use
from paperreader.store.marks import MarkStore
from paperreader.store.papers import Papers
from paperreader.store.records import Records
from paperreader.system.progress import counted

_GIVEN = "row IN (SELECT value FROM json_each(?))"


def wanted_among(database: Database, rows: Sequence[int]) -> set[int]:
    """Those that the user has marked, corrected or cited."""
    found = database.all(
        f"SELECT row FROM (SELECT row FROM keys WHERE use = {Use.CITED} "
        f"UNION SELECT row FROM records WHERE trust = {Trust.EDIT} UNION SELECT row FROM marks "
        f"WHERE bookmarked OR dismissed OR tags != '[]' OR note != '') WHERE {_GIVEN}",
        (json.dumps(list(rows)),),
    )
    return {row for (row,) in found}


def delete_papers(database: Database, rows: Sequence[int]) -> None:
    given = (json.dumps(list(rows)),)
    # So that no other paper takes a key that was handed out, and its own can have it back.
    database.all(
        f"UPDATE keys SET removed_id = (SELECT id FROM papers WHERE row = keys.row) WHERE {_GIVEN}",
        given,
    )
    database.all(f"DELETE FROM marks WHERE {_GIVEN}", given)
    database.all(f"DELETE FROM papers WHERE {_GIVEN}", given)
    database.all("DELETE FROM etags")  # or the next download would be told that nothing is new
    database.advance("papers")
    database.advance("marks")


def remove_editions(
    database: Database, editions: Sequence[tuple[str | None, int | None]]
) -> tuple[int, int]:
    """Returns how many papers went, and how many stayed since they are wanted."""
    with database.transaction():
        sql = "SELECT row FROM papers WHERE venue IS ? AND year IS ?"
        rows = [row for edition in editions for (row,) in database.all(sql, edition)]
        wanted = wanted_among(database, rows)
        delete_papers(database, [row for row in rows if row not in wanted])
    return len(rows) - len(wanted), len(wanted)


def remove_papers(database: Database, rows: Sequence[int]) -> int:
    """Returns the number under which they can be brought back."""
    (first,) = Papers(database).at(rows[:1])
    more = f" and {len(rows) - 1:,} more" if rows[1:] else ""
    journal = Journal.begin(database, f"“{first.title}”{more}", is_removal=True)
    journal.note(rows, is_whole=True)
    delete_papers(database, rows)
    journal.end(f"{counted(len(rows), 'paper')} removed")
    return journal.number


def bring_back(database: Database, number: int) -> list[int]:
    """Returns their rows."""
    journal, filing = Journal(database, number), Filing(database)
    rows = [_bring_back(database, filing, line.before) for line in journal.lines() if line.before]
    journal.close()
    database.advance("marks")
    return rows


def _bring_back(database: Database, filing: Filing, image: Image) -> int:
    """Into its copy, if a later import has brought one."""
    keys, papers = Keys(database), Papers(database)
    copies = (papers.with_alias(alias) for alias, _ in image.parts["aliases"])
    row = next(filter(None, copies), image.row)
    if row == image.row:
        image.put_own(database, key=f" {row}")
    image.put_parts(database, row, "aliases", "fingerprints", "seen", "reviews", "records")
    MarkStore(database).change({row: image.marks.joined_with})
    for key, use in image.keys.items():
        keys.adopt(row, key, Use(use))
    if row == image.row:
        keys.give(row, image.own["key"])
        filing.touch(row)
    else:
        filing.rewrite(row, Records(database).merged(row))
    return row
