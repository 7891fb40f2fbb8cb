"""Making the library's keys agree with those in the linked files."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from pathlib import Path

from paperreader.library.mirrors.bib.survey import Survey
from paperreader.store import Store
from paperreader.store.log.actions import Use
from paperreader.store.writer import PaperWriter


class LinkedKeys:
    """The keys of all linked files. One that names another paper in any of them is barred."""

    def __init__(self, store: Store, surveys: Sequence[Survey]) -> None:
        self._store, self._surveys = store, surveys
        self._keys, self._papers = store.keys, store.papers
        self._taken = {key for survey in surveys for key in survey.named}

    def objection(self, key: str, row: int) -> str:
        """Return why this key cannot be handed out for this paper, or "" if it can."""
        for survey in self._surveys:
            if (named := survey.named.get(key.lower())) and named.row != row:
                return f"In {survey.path}, {named.key} is another paper."
        return ""

    def agree(self, rows: Iterable[int]) -> list[str]:
        """Give these papers the keys that the files have for them, and take them off barred ones.

        Returns a warning for each paper whose key may have gone into a manuscript, and changes.
        """
        if not self._taken:
            return []
        current = self._keys.current_of(rows)
        in_files: dict[int, list[str]] = defaultdict(list)
        for survey in self._surveys:
            for key, row in survey.named.values():
                if row in current and not self.objection(key, row):
                    in_files[row].append(key)
        filed = self._keys.rows_of((key for keys in in_files.values() for key in keys), Use.FILED)
        due = [
            row
            for row, key in current.items()
            if any(filed.get(own) != row for own in in_files[row])
            or (not _has(in_files[row], key) and (in_files[row] or key.lower() in self._taken))
        ]
        if not due:
            return []
        with self._store.database.transaction():
            return [warning for row in due for warning in self._agree_on(row, in_files[row])]

    def _agree_on(self, row: int, file_keys: Sequence[str]) -> list[str]:
        old, had = self._keys.current(row), self._keys.fixed(row)
        adopted = [key for key in file_keys if self._keys.choose(row, key, Use.FILED)]
        objection, key = self.objection(old, row), self._keys.current(row)
        if not _has(adopted, key) and (adopted or self.objection(key, row)):
            key = adopted[0] if adopted else self._free_key(row)
            self._keys.rename(row, key)
        if key != old:
            PaperWriter(self._store).touch(row)  # so that its note in a vault follows
        if not had:
            return []
        if objection:
            title = self._papers.one(row).title
            return [f"{objection} “{title}” is now {key}: if you cited it there, change the key."]
        return [
            f"{self._file_with(new)} already has {old}, as {new}: cite it so there."
            for new in adopted
            if not _has(had, new)
        ]

    def _file_with(self, key: str) -> Path:
        return next(survey.path for survey in self._surveys if key.lower() in survey.named)

    def _free_key(self, row: int) -> str:
        own = (key for key in self._keys.fixed(row) if not self.objection(key, row))
        return next(own, None) or self._keys.free_key(self._papers.one(row), row, self._taken)


def _has(keys: Iterable[str], key: str) -> bool:
    return key.lower() in map(str.lower, keys)
