"""Reading papers. Inside the program a paper is known by its row, a small integer."""

import json
from collections.abc import Collection, Iterable, Iterator, Sequence
from typing import Any, Literal

from paperreader.domain.events import Event, Slot, slots_of
from paperreader.domain.paper import Paper
from paperreader.domain.records import INBOX, PRINTED, Trust
from paperreader.spans import one_line
from paperreader.store import fingerprints
from paperreader.store.attachments import IS_PDF
from paperreader.store.database import AMONG, Database
from paperreader.store.facts import LISTS, SourcedPaper, fact_from_json, facts_from_json, paper_from
from paperreader.store.marks import marks_from
from paperreader.system.errors import PaperReaderError
from paperreader.text.identifiers import Kind, public_id

# Any other fact is in the column `other_facts`.
COLUMN_FACTS = (
    "venue", "year", "decision", "track", "area", "rating", "url", "pdf_url", "code_url", "doi",
    "keywords", "authors", "source_title", "tldr", "summary", "source_abstract",
    "translated_title", "translated_abstract", "translated_tldr", "talks", "posters",
)  # fmt: skip
COLUMNS = ("id", "key", "other_facts", *COLUMN_FACTS)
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
    """The table of papers, for reading. `PaperWriter` writes it."""

    def __init__(self, database: Database) -> None:
        self._database = database
        self._counted: tuple[int, dict[tuple[str | None, int | None], int]] = (-1, {})

    def revision(self) -> int:
        return self._database.revision("papers")

    def by_row(self, rows: Iterable[int]) -> dict[int, Paper]:
        """Return those of these papers that still exist, in the order asked for."""
        wanted = list(rows)
        found = self._database.all(
            f"SELECT row, marks, {', '.join(COLUMNS)} FROM papers LEFT JOIN marks USING (row) "
            f"WHERE row {AMONG}",
            (json.dumps(wanted),),
        )
        papers = {row: _paper(*values) for row, *values in found}
        return {row: papers[row] for row in wanted if row in papers}

    def at(self, rows: Iterable[int]) -> list[Paper]:
        """Like `by_row`, but as a list."""
        return list(self.by_row(rows).values())

    def one(self, row: int) -> Paper:
        """Return one paper, or raise an error if it has been removed."""
        if not (found := self.at([row])):
            raise PaperReaderError("That paper has been removed from the library.")
        return found[0]

    def sourced(self, row: int) -> SourcedPaper:
        trust = self._database.value("SELECT trust FROM papers WHERE row = ?", (row,))
        return SourcedPaper(self.one(row), json.loads(trust))

    def each(self, rows: Sequence[int]) -> Iterator[tuple[int, Paper]]:
        """Yield each row with its paper. Only a few are in memory at a time."""
        for start in range(0, len(rows), _AT_A_TIME):
            yield from self.by_row(rows[start : start + _AT_A_TIME]).items()

    def changed_since(self, revision: int) -> list[int]:
        return self._numbers("SELECT row FROM papers WHERE revision > ?", (revision,))

    def named(self, names: Iterable[str]) -> list[Paper]:
        """Return the papers with these ids, keys or URLs. An unknown name is an error."""
        return self.at(self.rows_of(names))

    def find(self, name: str) -> int | None:
        """Return the row of an id, a former id, a citation key or a paper's URL."""
        name = one_line(name)
        public = public_id(name)
        row: int | None = self._database.value(
            "SELECT row FROM keys WHERE key = ?1 AND removed_id = '' UNION ALL "
            "SELECT row FROM aliases WHERE alias IN (?1, ?2) UNION ALL "
            "SELECT row FROM papers WHERE key = ?1 OR url = ?1 LIMIT 1",
            (name, public[1] if public else name),
        )
        return row

    def rows_of(self, names: Iterable[str]) -> list[int]:
        """Return the rows of these names, each once. An unknown name is an error."""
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

    def with_title_starting(self, start: str, most: int) -> list[int]:
        """Return the rows whose folded title starts with these words."""
        sql = "SELECT row FROM papers WHERE sort_title BETWEEN ?1 AND ?1 || '~' LIMIT ?2"
        return [row for (row,) in self._database.all(sql, (start, most))]

    def filed(self, prints: Sequence[int]) -> list[int]:
        """Return those of these fingerprints that some paper has."""
        sql = "SELECT value FROM json_each(?) WHERE value IN (SELECT print FROM fingerprints)"
        return [fingerprint for (fingerprint,) in self._database.all(sql, (json.dumps(prints),))]

    def sharing(self, fingerprint: int | None, most: int = -1) -> list[int]:
        """Return the rows that have this fingerprint."""
        sql = "SELECT row FROM fingerprints WHERE print = ? LIMIT ?"
        return [row for (row,) in self._database.all(sql, (fingerprint, most))]

    def oldest_first(self, rows: Collection[int]) -> list[int]:
        """Sort rows by their first record in the log. The row numbers do not show that order."""
        if len(rows) < 2:
            return list(rows)
        sql = f"SELECT row FROM changes WHERE row {AMONG} AND record GROUP BY row"
        sql += " ORDER BY min(number)"
        return [row for (row,) in self._database.all(sql, (json.dumps(list(rows)),))]

    def with_alias(self, alias: str) -> int | None:
        row: int | None = self._database.value("SELECT row FROM aliases WHERE alias = ?", (alias,))
        return row

    def known_as(self, text: str) -> int | None:
        """Return the row of a title or a link, if it is here."""
        if " " in text.strip():
            return next(iter(self.titled(text)), None)
        return self.find(text) if "/" in text or public_id(text) else None

    def aliases(self, row: int) -> list[tuple[Kind, str]]:
        """Return all the ids of a paper, the best first."""
        sql = "SELECT kind, alias FROM aliases WHERE row = ? ORDER BY kind, alias"
        return [(Kind(kind), alias) for kind, alias in self._database.all(sql, (row,))]

    def ids(self, rows: Iterable[int]) -> dict[int, str]:
        """Return the id of each of these rows that still exists, in the order asked for."""
        sql = "SELECT row, papers.id FROM json_each(?) CROSS JOIN papers ON row = value"
        return dict(self._database.all(sql, (json.dumps(list(rows)),)))

    def next_row(self) -> int:
        """Return a row that no paper has ever had."""
        sql = "SELECT seq FROM sqlite_sequence WHERE name = 'papers'"
        return int(self._database.value(sql) or 0) + 1

    def newest(self) -> Collection[int]:
        """Return the rows that were added by the latest import or download that added any."""
        sql = "SELECT coalesce(max(added), 0) FROM papers"
        if not (latest := self._database.value(sql)):  # the starter papers are not news
            return ()
        source, _, edition = self._origin_at(latest).partition(":")
        earlier = self._database.value(f"{sql} WHERE added < ?", (latest,))
        # The ratings that follow a conference's own list are part of the same download.
        is_sequel = source == "papercopilot" and self._origin_at(earlier) == f"site:{edition}"
        since = earlier if is_sequel else latest
        newer, either = "FROM papers WHERE added >= ?1", "FROM papers WHERE added IN (?1, ?2)"
        # Asked apart, the two ends are looked up; together, every row is compared.
        ((first, last, count),) = self._database.all(
            f"SELECT (SELECT min(row) {either}), (SELECT max(row) {either}), count(*) {newer}",
            (since, latest),
        )
        rows = range(first, last + 1)
        return rows if len(rows) == count else set(self._numbers(f"SELECT row {newer}", (since,)))

    def _origin_at(self, added: int) -> str:
        origin = self._database.value(
            "SELECT origin FROM changes JOIN records ON record = records.number "
            "WHERE row = (SELECT row FROM papers WHERE added = ?) ORDER BY changes.number",
            (added,),
        )
        return str(origin or "")

    def bookmarked(self) -> list[int]:
        """Return the bookmarked rows. This is five times as quick as reading every mark."""
        return self._numbers(
            "SELECT row FROM marks WHERE json_extract(marks, '$.bookmarked') ORDER BY row"
        )

    def from_inbox(self) -> list[int]:
        """Return the rows that the inbox has brought, and that are still here."""
        return self._numbers(
            "SELECT DISTINCT row FROM records CROSS JOIN changes ON record = records.number "
            f"CROSS JOIN papers USING (row) WHERE origin = '{INBOX}'"
        )

    def bare(self) -> list[int]:
        """Return the rows that a look-up could complete: they have a public id, and few facts."""
        return self._numbers(
            "SELECT row FROM papers WHERE (source_title = '' OR source_abstract = '' OR "
            f"authors = '[]' OR row IN (SELECT row FROM changes WHERE {IS_PDF})) "
            f"AND row IN (SELECT row FROM aliases WHERE kind <= {Kind.ARXIV}) "
            "AND (SELECT max(trust) FROM changes WHERE row = papers.row) <= "
            "iif(source_title = '' OR source_abstract || authors = '[]', ?, ?)",
            (Trust.FILE, Trust.LIST),
        )

    def kept_without_id(self) -> list[int]:
        """Return the rows that came from printed references, and have no public id or abstract."""
        return self._numbers(
            "SELECT DISTINCT row FROM records CROSS JOIN changes ON record = records.number "
            f"CROSS JOIN papers USING (row) WHERE origin = '{PRINTED}' AND source_abstract = '' "
            f"AND row NOT IN (SELECT row FROM aliases WHERE kind <= {Kind.ARXIV})"
        )

    def _numbers(self, select: str, values: Sequence[object] = ()) -> list[int]:
        # One JSON text crosses into Python several times faster than a tuple for each paper.
        text = self._database.value(f"SELECT json_group_array(row) FROM ({select})", values)
        return list(json.loads(text))

    def rows(self) -> list[int]:
        count = sum(self.editions().values())
        if count == self.next_row() - 1:  # no gaps, so a launch need not read them
            return list(range(1, count + 1))
        return sorted(self._numbers("SELECT row FROM papers INDEXED BY papers_by_edition"))

    def of_edition(self, venue: str | None, year: int | None) -> list[int]:
        return self._numbers("SELECT row FROM papers WHERE venue IS ? AND year IS ?", (venue, year))

    def rows_by_title(self) -> list[int]:
        return [row for (row,) in self._database.all("SELECT row FROM papers ORDER BY sort_title")]

    def column(self, name: Column) -> tuple[list[int], list[Any]]:
        """Return the rows that have a value in this column, and those values."""
        value = f"json({name})" if name in LISTS else _DERIVED.get(name, name)
        rows, values = self._database.all(
            f"SELECT json_group_array(row), json_group_array({value}) FROM papers "
            f"WHERE {value} IS NOT NULL"
        )[0]
        return json.loads(rows), json.loads(values)

    def programme(self) -> Iterator[tuple[int, str, list[Slot]]]:
        """Yield the row, edition and slots of each paper that has talks or posters."""
        text = self._database.value(
            f"SELECT json_group_array(json_array(row, {_EDITION}, venue, year, json(talks), "
            "json(posters))) FROM papers WHERE talks != '[]' OR posters != '[]'"
        )
        for row, edition, venue, year, *events in json.loads(text):
            talks, posters = ([Event(**event) for event in of_kind] for of_kind in events)
            yield row, edition or "", slots_of(talks, posters, venue, year)

    def editions(self) -> dict[tuple[str | None, int | None], int]:
        """Return how many papers there are of each venue and year."""
        revision, (known_revision, counts) = self.revision(), self._counted
        if revision != known_revision or self._database.is_in_transaction:
            sql = "SELECT venue, year, count(*) FROM papers GROUP BY venue, year"
            counts = {(venue, year): count for venue, year, count in self._database.all(sql)}
            if not self._database.is_in_transaction:  # more papers may follow under this revision
                self._counted = revision, counts
        return counts

    def containing(self, words: Sequence[str], fields: Iterable[str], rows: list[int]) -> list[int]:
        """Return the rows whose stored text has these words in order. This is slow and rough."""
        test = " OR ".join(f"({_SEARCHED[field]}) LIKE ?1" for field in fields)
        return self._numbers(
            f"SELECT row FROM papers WHERE row IN (SELECT value FROM json_each(?2)) AND ({test})",
            (f"%{'_'.join(words)}%", json.dumps(rows)),
        )


def _paper(marks: str | None, id: str, key: str, other_facts: str | None, *values: Any) -> Paper:
    facts = dict(zip(COLUMN_FACTS, values, strict=True))
    for name in LISTS:
        facts[name] = () if facts[name] == "[]" else fact_from_json(name, json.loads(facts[name]))
    if other_facts:
        facts |= facts_from_json(json.loads(other_facts))
        return paper_from(facts, id=id, key=key, marks=marks_from(marks))
    return Paper(**facts, id=id, key=key, marks=marks_from(marks))
