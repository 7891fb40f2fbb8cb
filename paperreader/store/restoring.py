"""Merging a backup of any format into a library. It only adds."""

import json
from dataclasses import replace
from pathlib import Path
from typing import Any, NamedTuple

from paperreader.domain.marks import Marks
from paperreader.domain.records import Record, Trust
from paperreader.store.backup import FORMAT
from paperreader.store.database import Database
from paperreader.store.facts import FACTS, SourcedPaper, as_json, checked, checked_facts, paper_from
from paperreader.store.filing import Filing
from paperreader.store.keys import Keys, Use
from paperreader.store.marks import MarkStore
from paperreader.store.matching.identity import Alias, Identity
from paperreader.store.matching.matcher import Matcher
from paperreader.store.preferences import Preferences
from paperreader.store.records import Records, StoredRecord, body_of
from paperreader.store.schema import FORMAT_1_FACTS
from paperreader.system.errors import PaperReaderError, explaining
from paperreader.system.files import write_atomically
from paperreader.system.settings import Folders
from paperreader.text.identifiers import Kind, is_citation_key
from paperreader.text.spans import one_line

_LARGEST = 500_000_000
# The kind of alias that format 1 gave to a merged copy's key.
_OLD_KEY = 6
_SEARCHES = ("history", "saved_searches")


class Restored(NamedTuple):
    papers: int
    warnings: list[str]


class _Saved(NamedTuple):
    sourced: SourcedPaper
    aliases: list[Alias]
    keys: list[tuple[str, Use]]
    records: list[StoredRecord]


def restore_backup(database: Database, folders: Folders, path: Path) -> Restored:
    saved, preferences, config = _read(path)
    with database.transaction():
        filing = Filing(database)
        warnings = [text for one in saved for text in _restore_paper(database, filing, one)]
        database.advance("marks")
        warnings += _restore_preferences(Preferences(database), preferences)
    if config is not None:
        warnings += _restore_config(folders, config)
    return Restored(len(saved), warnings)


def _restore_paper(database: Database, filing: Filing, saved: _Saved) -> list[str]:
    paper, keys, records = saved.sourced.paper, Keys(database), Records(database)
    public = next((alias for kind, alias in saved.aliases if kind <= Kind.ARXIV), "")
    identity = Identity.of(Record(replace(paper, id=public)))
    rows = Matcher(database).rows(paper, identity)
    row, _ = filing.store(saved.sourced, identity, rows, overrule=False)
    filing.add_aliases(row, saved.aliases)
    MarkStore(database).change({row: paper.marks.joined_with})
    known = [json.loads(one.body) for one in records.of(row)]
    for record in saved.records:
        if json.loads(record.body) not in known:
            records.add(row, record)
    return [
        f"The key {key} is another paper's here; use {keys.current(row)}."
        for key, use in saved.keys
        if not keys.adopt(row, key, use) and use > Use.LISTED
    ]


def _restore_preferences(preferences: Preferences, saved: dict[str, Any]) -> list[str]:
    for name in ("style", "theme"):
        if name in saved and preferences.get(name) is None:
            preferences.set(name, str(saved[name]))
    for name in ("translations", "one_line"):
        if name in saved and preferences.get(name) is None:
            preferences.set(name, bool(saved[name]))
    for name in _SEARCHES:
        if queries := [*map(str, saved.get(name, [])), *preferences.get(name, [])]:
            preferences.set(name, list(dict.fromkeys(queries)))
    # A path from another machine is not ours to write to unasked.
    unlinked = saved.get("bib_files", {}).keys() - preferences.get("bib_files", {}).keys()
    return [
        f"To keep {name} up to date here, run `paperreader bib` on it." for name in sorted(unlinked)
    ]


def _restore_config(folders: Folders, config: str) -> list[str]:
    path = folders.config_file
    with explaining(f"restore {path}"):
        folders.config.mkdir(parents=True, exist_ok=True)
        if path.exists() and path.read_text("utf-8", "replace") != config:
            path = path.with_name("config.restored.toml")
    write_atomically(path, [config.encode()])
    return (
        [] if path == folders.config_file else [f"Your config.toml stays; the backup's is {path}."]
    )


def _read(path: Path) -> tuple[list[_Saved], dict[str, Any], str | None]:
    with explaining(f"read {path}"):
        if path.stat().st_size > _LARGEST:
            raise PaperReaderError(f"{path} is larger than the limit of 500 MB.")
        data = path.read_bytes()
    try:
        backup = json.loads(data)
        if (version := backup["paperreader_backup"]) > FORMAT:
            raise PaperReaderError(f"{path} is from a newer paperreader. Upgrade to restore it.")
        preferences = checked(backup["preferences"], dict)
        for name in _SEARCHES:
            checked(preferences.get(name, []), list)
        checked(preferences.get("bib_files", {}), dict)
        entries = backup["papers"] if version == FORMAT else map(_from_format_1, backup["papers"])
        return list(map(_saved, entries)), preferences, checked(backup["config"], str | None)
    except (ValueError, KeyError, TypeError, RecursionError) as error:
        raise PaperReaderError(
            f"{path} is not a paperreader backup, or is damaged. Nothing was changed."
        ) from error


def _from_format_1(entry: Any) -> dict[str, Any]:
    digits = zip(FORMAT_1_FACTS, checked(entry["trust"], str), strict=True)
    keys = [entry["paper"]["key"]] if entry["pinned"] else []
    keys += [alias for kind, alias in entry["aliases"] if kind == _OLD_KEY]
    return {
        "paper": entry["paper"],
        "reference": None,
        "trust": {name: int(digit) * 10 for name, digit in digits if digit != "0"},
        "aliases": [alias for alias in entry["aliases"] if alias[0] != _OLD_KEY],
        "keys": [(key, Use.CITED) for key in keys],
        "records": None,
    }


def _saved(entry: Any) -> _Saved:
    given, marks = entry["paper"], entry["paper"]["marks"]
    own = {name: given[name] for name in FACTS if name in given or name in FORMAT_1_FACTS}
    facts = checked_facts(own | (entry["reference"] or {}))
    tags = tuple(one_line(checked(tag, str)) for tag in checked(marks["tags"], list))
    flags = {name: bool(marks[name]) for name in ("bookmarked", "dismissed", "read")}
    note, at = checked(marks["note"], str), float(marks.get("bookmarked_at") or 0)
    paper = replace(paper_from(facts), marks=Marks(**flags, tags=tags, note=note, bookmarked_at=at))
    trust = _trust(entry["trust"])
    # The paper's own key first, since the first to be adopted is the one that it goes by.
    keys = sorted(
        ((key, Use(use)) for key, use in entry["keys"]), key=lambda one: one[0] != given["key"]
    )
    if not all(is_citation_key(checked(key, str)) for key, _ in keys):
        raise ValueError(keys)
    level = Trust.EDIT if Trust.EDIT in trust.values() else Trust.FILE
    whole = StoredRecord(level, "backup", body_of(Record(paper), trust))
    return _Saved(
        SourcedPaper(paper, trust),
        [(Kind(kind), one_line(checked(alias, str))) for kind, alias in entry["aliases"]],
        keys,
        [_record(*parts) for parts in entry["records"] or ()] or [whole],
    )


def _trust(given: Any) -> dict[str, int]:
    return {name: int(Trust(level)) for name, level in checked(given, dict).items()}


def _record(level: int, origin: str, body: Any) -> StoredRecord:
    checked_facts(body["facts"])
    checked(body.get("key", ""), str)
    _trust(body.get("trust", {}))
    return StoredRecord(Trust(level), checked(origin, str), as_json(body))
