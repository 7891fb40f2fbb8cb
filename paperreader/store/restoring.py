"""Merging a backup of any format into a library, as changes that can be taken back."""

import json
from dataclasses import replace
from pathlib import Path
from typing import Any, NamedTuple

from paperreader.domain.records import Record, Trust
from paperreader.spans import one_line
from paperreader.store import Store
from paperreader.store.applying import Applier
from paperreader.store.backup import FORMAT
from paperreader.store.checks import (
    DAMAGE,
    checked_key,
    checked_marks,
    checked_number,
    checked_record,
    checked_trust,
)
from paperreader.store.facts import FACTS, check_facts, checked, facts_from_json, paper_from
from paperreader.store.identity import Alias
from paperreader.store.log.actions import (
    Action,
    AddAlias,
    AddSource,
    Arrival,
    AttachPdf,
    KeepRecord,
    Settle,
    Use,
    UseKey,
)
from paperreader.store.log.change import Stamp
from paperreader.store.migrations.old_shapes import backup_entry
from paperreader.store.preferences import (
    BIB_FILES,
    CHOICES,
    LISTS,
    PAST_SEARCHES,
    VAULTS,
    Preferences,
)
from paperreader.store.records import SourcedRecord
from paperreader.system.errors import PaperReaderError, explaining
from paperreader.system.files import write_atomically
from paperreader.system.progress import counted
from paperreader.system.settings import Folders
from paperreader.text.identifiers import Kind

_LARGEST = 500_000_000
_LISTS = (PAST_SEARCHES, *LISTS)
_LINKED = {BIB_FILES: "bib", VAULTS: "vault"}


class Restored(NamedTuple):
    papers: int
    warnings: list[str]


class _SavedPdf(NamedTuple):
    digest: str
    name: str
    is_chosen: bool
    paths: list[str]


class _Saved(NamedTuple):
    whole: SourcedRecord
    aliases: list[Alias]
    keys: list[tuple[str, Use]]
    records: list[SourcedRecord]
    pdfs: list[_SavedPdf]
    settled: list[Settle]


def restore_backup(store: Store, folders: Folders, path: Path) -> Restored:
    saved, preferences, config = _read(path)
    with store.database.large_transaction():
        log = store.log
        now = log.begin("restore", path.name)
        applier = Applier(store)
        warnings = [text for one in saved for text in _restore_paper(store, applier, now, one)]
        log.end(now, f"{counted(len(saved), 'paper')} restored")
        store.database.advance("papers")
        store.database.advance("marks")
        warnings += _restore_preferences(store.preferences, preferences)
    if config is not None:
        warnings += _restore_config(folders, config)
    return Restored(len(saved), warnings)


def _restore_paper(store: Store, applier: Applier, now: Stamp, saved: _Saved) -> list[str]:
    """Restore one paper, and return a warning for each of its keys that another paper has here."""
    source = AddSource(store.records.add(saved.whole), saved.whole.trust, Arrival.RESTORED)
    applied = applier.apply_source(now.change(source), source, saved.whole)
    assert applied  # it is no part of a record
    actions: list[Action] = [
        *(AddAlias(*alias) for alias in saved.aliases),
        *(KeepRecord(store.records.add(record), record.trust) for record in saved.records),
        *saved.settled,
        *(AttachPdf(pdf.digest, pdf.name, bool(pdf.is_chosen)) for pdf in reversed(saved.pdfs)),
    ]
    for action in actions:
        applier.apply(now.change(action), applied.row)
    for pdf in reversed(saved.pdfs):
        store.attachments.recall(pdf.digest, pdf.paths)
    return [
        f"The key {key} is another paper's here; use {store.keys.current(applied.row)}."
        for key, use in saved.keys
        if not applier.apply(now.change(UseKey(key, use)), applied.row) and use > Use.LISTED
    ]


def _restore_preferences(preferences: Preferences, saved: dict[str, Any]) -> list[str]:
    """Take the choices that are not made here, and join the lists. Returns warnings."""
    for choice in CHOICES:
        if choice.name in saved and preferences.stored(choice) is None:
            preferences.set(choice, type(choice.default)(saved[choice.name]))
    for key in _LISTS:
        if members := [*map(str, saved.get(key.name, [])), *preferences.get(key)]:
            preferences.set(key, list(dict.fromkeys(members)))
    # A path from another machine is not ours to write to unasked.
    return [
        f"To keep {name} up to date here, run `paperreader {command}` on it."
        for key, command in _LINKED.items()
        for name in sorted(saved.get(key.name, {}).keys() - preferences.get(key).keys())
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
        for key in _LISTS:
            checked(preferences.get(key.name, []), list)
        for links in _LINKED:
            checked(preferences.get(links.name, {}), dict)
        entries = backup["papers"]
        if version <= 2:
            entries = [backup_entry(entry, version) for entry in entries]
        return list(map(_saved, entries)), preferences, checked(backup["config"], str | None)
    except DAMAGE as error:
        raise PaperReaderError(
            f"{path} is not a paperreader backup, or is damaged. Nothing was changed."
        ) from error


def _saved(entry: Any) -> _Saved:
    given, trust = entry["paper"], checked_trust(entry["trust"])
    facts = {name: given[name] for name in FACTS if given.get(name) is not None}
    facts |= entry["other_facts"] or {}
    check_facts(facts)
    aliases = [(Kind(one["kind"]), one_line(checked(one["id"], str))) for one in entry["aliases"]]
    public = min((one for one in aliases if one[0] <= Kind.ARXIV), default=(None, ""))[1]
    paper = paper_from(facts_from_json(facts))
    whole = Record(replace(paper, id=public, marks=checked_marks(given["marks"] or {})))
    # The paper's own key first, since the first to be adopted is the one that it goes by.
    keys = [(checked_key(one["key"]), Use(one["use"])) for one in entry["keys"]]
    keys.sort(key=lambda one: one[0] != given["key"])
    # A daily backup has no records, so its paper stands in for them.
    level = Trust.EDIT if Trust.EDIT in trust.values() else Trust.FILE
    records = [checked_record(**one) for one in entry["records"] or ()]
    records = records or [SourcedRecord(Record(paper), "backup", level, trust)]
    pdfs = [_SavedPdf(**one) for one in entry.get("pdfs", ())]
    for text in (
        text for pdf in pdfs for text in (pdf.digest, pdf.name, *checked(pdf.paths, list))
    ):
        checked(text, str)
    settled = list(map(_settled, entry.get("settled", ())))
    return _Saved(
        SourcedRecord(whole, "backup", None, trust), aliases, keys, records, pdfs, settled
    )


def _settled(given: Any) -> Settle:
    return Settle(checked(given["field"], str), tuple(map(checked_number, given["replaces"])))
