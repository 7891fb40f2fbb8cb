"""Reading papers. Inside the program a paper is known by its row, a small integer."""

import json
from bisect import bisect_left
from collections.abc import Iterable, Iterator, Sequence
from typing import Any, Literal

from paperreader.domain.events import Event, Slot, slots_of
from paperreader.domain.paper import Paper
from paperreader.store.database import Database
from paperreader.store.facts import FACTS, LISTS, list_from, reference_from
from paperreader.store.marks import MARK_COLUMNS, marks_from
from paperreader.store.matching import fingerprints
from paperreader.system.errors import PaperReaderError
from paperreader.text.identifiers import Kind, public_id
from paperreader.text.spans import one_line

COLUMNS = ("id", "key", "reference", *FACTS)
_AT_A_TIME = 250

Column = Literal[
    "revision", "added", "rating", "year", "decision", "has_code", "area", "keywords", "authors",
    "edition", "has_translation",
]  # fmt: skip
_EDITION = "nullif(trim(coalesce(venue, '') || ' ' || coalesce(year, '')), '')"
_DERIVED = {
    "edition": _EDITION,
    "has_translation": (
        "nullif(coalesce(translated_title, translated_abstract, translated_tldr) IS NOT NULL, 0)"
    ),
}
_SEARCHED = {
    "title": "source_title",
    "keyword": "keywords",
    "abstract": "source_abstract || ' ' || coalesce(summary, '') || ' ' || coalesce(tldr, '')",
    "author": "authors",
    "area": "area",
    "venue": f"coalesce(venue, '') || coalesce(year, '') || ' ' || {_EDITION}",
    "translation": "printf('%s %s %s', translated_title, translated_abstract, translated_tldr)",
}


class Papers:
    def __init__(self, database: Database) -> None:
        self._database = database
        self._counted: tuple[int, dict[tuple[str | None, int | None], int]] = (-1, {})

    def revision(self) -> int:
        return self._database.revision("papers")

    def by_row(self, rows: Iterable[int]) -> dict[int, Paper]:
        """The papers that still exist, in the order asked for."""
        wanted = list(rows)
        found = self._database.all(
            f"SELECT row, {', '.join(COLUMNS)}, {MARK_COLUMNS} FROM papers LEFT JOIN marks "
            "USING (row) WHERE row IN (SELECT value FROM json_each(?))",
            (json.dumps(wanted),),
        )
        papers = {values[0]: _paper(values[1:]) for values in found}
        return {row: papers[row] for row in wanted if row in papers}

    def at(self, rows: Iterable[int]) -> list[Paper]:
        return list(self.by_row(rows).values())

    def each(self, rows: Sequence[int]) -> Iterator[tuple[int, Paper]]:
        """A few at a time, for any number of rows."""
        for start in range(0, len(rows), _AT_A_TIME):
            yield from self.by_row(rows[start : start + _AT_A_TIME]).items()

    def changed_since(self, revision: int) -> list[int]:
        return self._numbers("SELECT row FROM papers WHERE revision > ?", (revision,))

    def named(self, names: Iterable[str]) -> list[Paper]:
        return self.at(self.rows_of(names))

    def find(self, name: str) -> int | None:
        """The row of an id, a former id, a citation key or a paper's URL."""
        name = one_line(name)
        public = public_id(name)
        row: int | None = self._database.value(
            "SELECT row FROM keys WHERE key = ?1 AND row IS NOT NULL UNION ALL "
            "SELECT row FROM aliases WHERE alias IN (?1, ?2) UNION ALL "
            "SELECT row FROM papers WHERE key = ?1 OR url = ?1 LIMIT 1",
            (name, public[1] if public else name),
        )
        return row

    def rows_of(self, names: Iterable[str]) -> list[int]:
        rows = []
        for name in [names] if isinstance(names, str) else names:
            if (row := self.find(name)) is None:
                raise PaperReaderError(
                    f"No paper has the id, key or URL {name!r}. `paperreader search` lists ids."
                )
            rows.append(row)
        return list(dict.fromkeys(rows))

    def titled(self, title: str) -> list[int]:
        return self.sharing(fingerprints.of_title(title))

    def sharing(self, fingerprint: int | None, most: int = -1) -> list[int]:
        sql = "SELECT row FROM fingerprints WHERE print = ? LIMIT ?"
        return [row for (row,) in self._database.all(sql, (fingerprint, most))]

    def with_alias(self, alias: str) -> int | None:
        row: int | None = self._database.value("SELECT row FROM aliases WHERE alias = ?", (alias,))
        return row

    def known_as(self, text: str) -> int | None:
        """The row of a title or a link."""
        if " " in text.strip():
            return next(iter(self.titled(text)), None)
        return self.find(text) if "/" in text or public_id(text) else None

    def aliases(self, row: int) -> list[tuple[Kind, str]]:
        sql = "SELECT kind, alias FROM aliases WHERE row = ? ORDER BY kind, alias"
        return [(Kind(kind), alias) for kind, alias in self._database.all(sql, (row,))]

    def ids(self, rows: Iterable[int]) -> dict[int, str]:
        """By row, in the order asked for."""
        sql = "SELECT row, papers.id FROM json_each(?) CROSS JOIN papers ON row = value"
        return dict(self._database.all(sql, (json.dumps(list(rows)),)))

    def last_row(self) -> int:
        return int(self._database.value("SELECT coalesce(max(row), 0) FROM papers"))

    def newest(self) -> range:
        """The rows that the latest import or download added, of those that added any."""
        end = 1 + self.last_row()
        first = self._first_added_with(end - 1)
        sql = "SELECT origin FROM records WHERE row <= ? ORDER BY row DESC, number LIMIT 1"
        source, _, edition = (self._database.value(sql, (first,)) or "").partition(":")
        # The ratings that follow a conference's own list are part of the same download.
        if (
            source == "papercopilot"
            and self._database.value(sql, (first - 1,)) == f"site:{edition}"
        ):
            first = self._first_added_with(first - 1)
        is_starter = self._added_from(first) >> 24 <= 1  # the library's first revision
        return range(end if is_starter else first, end)

    def _first_added_with(self, row: int) -> int:
        """Rows rise with the revisions that added them, so it need not read them all."""
        sql = "SELECT added FROM papers WHERE row <= ? ORDER BY row DESC LIMIT 1"
        first = bisect_left(
            range(row), self._database.value(sql, (row,)) or 0, key=self._added_from
        )
        return int(
            self._database.value("SELECT min(row) FROM papers WHERE row >= ?", (first,)) or 0
        )

    def _added_from(self, row: int) -> int:
        sql = "SELECT added FROM papers WHERE row >= ? ORDER BY row LIMIT 1"
        return int(self._database.value(sql, (row,)) or 0)

    def bare(self) -> list[int]:
        """Those that have a public id, and of which a list gave little more than that."""
        from paperreader.domain.records import Trust

        return self._numbers(
            "SELECT row FROM papers WHERE (source_title = '' OR source_abstract = '' OR "
            f"authors = '[]') AND row IN (SELECT row FROM aliases WHERE kind <= {Kind.ARXIV}) "
            "AND (SELECT max(trust) FROM records WHERE row = papers.row) <= "
            "iif(source_title = '' OR source_abstract || authors = '[]', ?, ?)",
            (Trust.FILE, Trust.HEARSAY),
        )

    def _numbers(self, select: str, values: Sequence[object] = ()) -> list[int]:
        # One JSON text crosses into Python several times faster than a tuple for each paper.
        text = self._database.value(f"SELECT json_group_array(row) FROM ({select})", values)
        return list(json.loads(text))

    def rows(self) -> list[int]:
        count = sum(self.editions().values())
        if count == self.last_row():  # no gaps, so a launch need not read them
            return list(range(1, count + 1))
        return sorted(self._numbers("SELECT row FROM papers INDEXED BY papers_by_edition"))

    def rows_by_title(self) -> list[int]:
        return [row for (row,) in self._database.all("SELECT row FROM papers ORDER BY sort_title")]

    def column(self, name: Column) -> tuple[list[int], list[Any]]:
        """The rows that have a value in a column, and those values."""
        value = f"json({name})" if name in LISTS else _DERIVED.get(name, name)
        rows, values = self._database.all(
            f"SELECT json_group_array(row), json_group_array({value}) FROM papers "
            f"WHERE {value} IS NOT NULL"
        )[0]
        return json.loads(rows), json.loads(values)

    def programme(self) -> Iterator[tuple[int, str, list[Slot]]]:
        """The row, edition and slots of each paper that may have some."""
        text = self._database.value(
            f"SELECT json_group_array(json_array(row, {_EDITION}, venue, year, json(talks), "
            "json(posters))) FROM papers WHERE talks != '[]' OR posters != '[]'"
        )
        for row, edition, venue, year, *events in json.loads(text):
            talks, posters = (map(Event._make, one) for one in events)
            yield row, edition or "", slots_of(talks, posters, venue, year)

    def editions(self) -> dict[tuple[str | None, int | None], int]:
        """Counted once for each revision, since a launch asks twice."""
        if (revision := self.revision()) != self._counted[0]:
            sql = "SELECT venue, year, count(*) FROM papers GROUP BY venue, year"
            counts = {(venue, year): count for venue, year, count in self._database.all(sql)}
            self._counted = revision, counts
        return self._counted[1]

    def containing(self, words: Sequence[str], fields: Iterable[str], rows: list[int]) -> list[int]:
        """Which of these rows hold the words in order, in the stored text: slow and rough."""
        test = " OR ".join(f"({_SEARCHED[field]}) LIKE ?1" for field in fields)
        return self._numbers(
            f"SELECT row FROM papers WHERE row IN (SELECT value FROM json_each(?2)) AND ({test})",
            (f"%{'_'.join(words)}%", json.dumps(rows)),
        )


def _paper(values: Sequence[Any]) -> Paper:
    fields = dict(zip(COLUMNS, values, strict=False))
    for name in LISTS:
        fields[name] = () if fields[name] == "[]" else list_from(name, json.loads(fields[name]))
    if reference := fields.pop("reference"):
        fields["source_reference"] = reference_from(json.loads(reference))
    return Paper(**fields, marks=marks_from(values[len(COLUMNS) :]))
