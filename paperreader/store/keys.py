"""Citation keys are unique, and one that has left the program names its paper for good."""

import json
from collections.abc import Container, Iterable, Sequence

from paperreader.cite.keys import candidate_keys
from paperreader.domain.paper import Paper
from paperreader.store.database import AMONG, Database, as_json
from paperreader.store.log.actions import Use, UseKey
from paperreader.store.log.change import Change
from paperreader.store.log.table import Log
from paperreader.store.papers import Papers
from paperreader.store.traces import Traces

# More of one venue than this, at once, is a copy of its proceedings and not a bibliography.
MOST_CITED = 100
# So few are a selection even if the library has no other paper of their venue.
_A_FEW = 5
# A removed paper's keys wait for it under its id.
_IS_HERE = "removed_id = ''"


class Keys:
    """The table of citation keys, and the rules for which paper has which key."""

    def __init__(self, database: Database, log: Log, papers: Papers, traces: Traces) -> None:
        self._database = database
        self._log = log
        self._papers = papers
        self._traces = traces

    def fixed(self, row: int) -> list[str]:
        """Return a paper's keys that may be in a manuscript, those from this device first."""
        sql = "SELECT key FROM keys WHERE row = ? AND use > 0 ORDER BY is_own DESC, number"
        return [key for (key,) in self._database.all(sql, (row,))]

    def current(self, row: int) -> str:
        """Return the key that a paper goes by now."""
        return str(self._database.value("SELECT key FROM papers WHERE row = ?", (row,)))

    def others(self, rows: Sequence[int]) -> dict[int, list[str]]:
        """Return, by row, the keys in use that these papers have besides their current ones."""
        found: dict[int, list[str]] = {}
        for row, key in self._database.all(
            f"SELECT row, keys.key FROM keys JOIN papers USING (row) WHERE row {AMONG} AND use > 0 "
            "AND keys.key != papers.key ORDER BY number",
            (json.dumps(list(rows)),),
        ):
            found.setdefault(row, []).append(key)
        return found

    def current_of(self, rows: Iterable[int]) -> dict[int, str]:
        sql = "SELECT row, papers.key FROM json_each(?) CROSS JOIN papers ON row = value"
        return dict(self._database.all(sql, (json.dumps(list(rows)),)))

    def rows_of(self, keys: Iterable[str], least: Use = Use.FIXED) -> dict[str, int]:
        """Return the row of each key that has been put to at least this use."""
        sql = "SELECT value, row FROM json_each(?) JOIN keys ON keys.key = value"
        given = as_json(list(keys)), least
        return dict(self._database.all(f"{sql} WHERE use >= ? AND {_IS_HERE}", given))

    def rows_named(self, keys: Iterable[str]) -> dict[str, int]:
        """Return the row of each of these keys that is current, or may be in a manuscript."""
        sql = (
            "SELECT value, row FROM json_each(?1) JOIN papers ON papers.key = value UNION "
            f"SELECT value, row FROM json_each(?1) JOIN keys ON keys.key = value "
            f"WHERE use AND {_IS_HERE}"
        )
        return dict(self._database.all(sql, (as_json(list(keys)),)))

    def resembling(self, key: str) -> list[str]:
        """Return the keys that start or end as this one does, in case it is mistyped."""
        sql = (
            f"SELECT key FROM (SELECT key FROM papers UNION SELECT key FROM keys WHERE {_IS_HERE}) "
            "WHERE lower(substr(key, 1, 3)) = ? OR lower(substr(key, -4)) = ?"
        )
        ends = key[:3].lower(), key[-4:].lower()
        return [other for (other,) in self._database.all(sql, ends)]

    def clashes(self) -> list[tuple[str, int, int]]:
        """Return each key that names two papers: the key, its row here, and its row elsewhere."""
        return self._database.all(
            "SELECT keys.key, keys.row, key_clashes.row FROM key_clashes CROSS JOIN keys "
            f"USING (key) WHERE keys.row != key_clashes.row AND {_IS_HERE}"
        )

    def selection_among(self, rows: Sequence[int]) -> list[int]:
        """Return the rows that count as cited, being a small part of their venue."""
        found = self._database.all(
            f"SELECT json_group_array(row) FROM papers AS given WHERE row {AMONG} "
            f"GROUP BY venue, year HAVING count(*) <= {_A_FEW} OR count(*) <= {MOST_CITED} "
            "AND count(*) * 2 <= "
            "(SELECT count(*) FROM papers WHERE venue IS given.venue AND year IS given.year)",
            (json.dumps(list(rows)),),
        )
        return [row for (text,) in found for row in json.loads(text)]

    def hand_out(self, rows: Sequence[int], use: Use) -> None:
        """Log that these papers' keys are leaving the program."""
        due = (
            f"SELECT row, key FROM papers WHERE row {AMONG} AND NOT EXISTS (SELECT 1 FROM changes "
            "WHERE row = papers.row AND cause IS NULL AND parcel IS NULL "
            "AND json_extract(value, '$.use') >= ? "
            "AND json_extract(value, '$.key') = papers.key COLLATE NOCASE)"
        )
        given = json.dumps(list(rows)), use
        if not self._database.value(f"{due} LIMIT 1", given):
            return
        with self._database.transaction():
            now = self._log.now()
            for row, key in self._database.all(due, given):
                self._note(row, key, use)
                self._log.write(now.change(UseKey(key, use, is_main=use > Use.LISTED)), row)
            self._database.advance("marks")

    def choose(self, row: int, key: str, use: Use) -> bool:
        """Log that the user knows the paper by this key, unless it is in use for another."""
        with self._database.transaction():
            if not self.adopt(row, key, use):
                return False
            is_main = self.current(row).lower() == key.lower()
            change = self._log.now().change(UseKey(key, use, is_main))
            users_changes = (
                old for old in self._log.of_row(row) if not old.parcel and old.cause is None
            )
            if all(old.action != change.action for old in users_changes):
                self._log.write(change, row)
                self._database.advance("marks")
            return True

    def rename(self, row: int, key: str) -> None:
        """Log that the paper goes by this key, which must be free or its own. Its others stay."""
        with self._database.transaction():
            action = UseKey(key, Use.FIXED, is_main=True)
            change = self._log.now().change(action)
            self.apply(change, action, row)
            self._log.write(change, row)
            self._database.advance("marks")

    # The methods below only write what is derived. Their callers log the change.

    def apply(self, change: Change, action: UseKey, row: int) -> bool:
        """Carry out a change's action. Returns whether the key now names this paper."""
        key, use = action.key, action.use
        is_own = not change.parcel
        if change.cause is None and use > Use.LISTED:  # it may be in a manuscript, and must win
            sql = "DELETE FROM keys WHERE key = ? AND row != ? AND (is_own = ? OR NOT use)"
            self._database.all(sql, (key, row, is_own))
        is_adopted = self.adopt(row, key, use, is_own)
        if is_adopted and action.is_main and (is_own or not self._has_fixed(row, True)):
            self._set(row, key)
        return is_adopted

    def adopt(self, row: int, key: str, use: Use, is_own: bool = True) -> bool:
        """Make a key from elsewhere name this paper, unless it is in use for another.

        Another device's key never changes what this one's manuscripts cite.
        """
        if not self._make_way(row, key, use, is_own):
            return False
        if use > Use.LISTED and not self._has_fixed(row, only_own=is_own):
            self._set(row, key)
        self._note(row, key, use, is_own)
        return True

    def reserve(self, action: UseKey, row: int, removed_id: str) -> None:
        """Keep a key for a paper that is not here, under the id that it had."""
        self._traces.add(row, [removed_id])
        if self._make_way(row, action.key, action.use):
            self._note(row, action.key, action.use, removed_id=removed_id)

    def has_reserved(self) -> bool:
        """Whether any key is waiting for a removed paper to come back."""
        return bool(self._database.value("SELECT 1 FROM keys WHERE removed_id != '' LIMIT 1"))

    def reclaim(self, row: int) -> None:
        """Give a paper the keys that it had before it was removed."""
        self._database.all(
            "UPDATE keys SET row = ?1, removed_id = '' WHERE removed_id != '' "
            "AND removed_id IN (SELECT alias FROM aliases WHERE row = ?1)",
            (row,),
        )
        for key in self.fixed(row)[:1]:
            self._set(row, key)

    def free_key(self, paper: Paper, row: int, avoid: Container[str] = ()) -> str:
        """Return the first of a paper's possible keys that no other paper holds."""
        tried = []
        for key in candidate_keys(paper):
            tried.append(key)
            if key not in avoid and self._holder(key) in (None, row):
                break
        self._traces.add(row, tried)
        return key

    def _holder(self, key: str) -> int | None:
        """Return the row that holds a key: None if it is free, and 0 if its paper was removed."""
        row: int | None = self._database.value(
            "SELECT row FROM papers WHERE key = ?1 UNION ALL "
            f"SELECT iif({_IS_HERE}, row, 0) FROM keys WHERE key = ?1 UNION ALL "
            "SELECT row FROM aliases WHERE alias = ?1",
            (key,),
        )
        return row

    def _has_fixed(self, row: int, only_own: bool) -> bool:
        sql = "SELECT 1 FROM keys WHERE row = ? AND use > 0 AND is_own >= ?"
        return bool(self._database.value(sql, (row, only_own)))

    def _make_way(self, row: int, key: str, use: Use, is_own: bool = True) -> bool:
        """Take a key from another paper, unless it is in use there. Return whether it is free."""
        self._traces.add(row, [key])
        holder = self._holder(key)
        if not holder or holder == row:
            return True
        held_here = self._database.value("SELECT is_own FROM keys WHERE key = ? AND use", (key,))
        if use is Use.LISTED or held_here == is_own:
            return False
        if held_here is not None:
            sql = "INSERT OR IGNORE INTO key_clashes VALUES (?, ?)"
            self._database.all(sql, (holder if is_own else row, key))
            if not is_own:
                return False
            self._database.all("DELETE FROM keys WHERE key = ?", (key,))
        if (theirs := self.current(holder)).lower() == key.lower():
            self._move_off(holder, theirs)
        return True

    def _move_off(self, row: int, key: str) -> None:
        fixed = self.fixed(row)
        self._set(row, fixed[0] if fixed else self.free_key(self._papers.one(row), row, {key}))

    def _note(
        self, row: int, key: str, use: Use, is_own: bool = True, removed_id: str = ""
    ) -> None:
        self._database.all(
            "INSERT INTO keys (key, use, row, removed_id, is_own) VALUES (?1, ?2, ?3, ?4, ?5) "
            "ON CONFLICT (key) DO UPDATE SET use = max(use, ?2), row = ?3, removed_id = ?4, "
            "is_own = max(is_own AND use, ?5)",
            (key, use, row, removed_id, is_own and use > Use.LISTED),
        )

    def _set(self, row: int, key: str) -> None:
        self._database.all("UPDATE papers SET key = ? WHERE row = ?", (key, row))
