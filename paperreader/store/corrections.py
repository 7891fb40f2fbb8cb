"""Storing the user's own correction of a paper, which outranks every source."""

from paperreader.cite.bibtex_fields import FIELDS
from paperreader.domain.paper import Paper
from paperreader.domain.records import Record, Trust
from paperreader.domain.reference import Reference
from paperreader.store import Store
from paperreader.store.applying import Applier
from paperreader.store.facts import ORIGINAL, RETYPED, Facts, facts_of, paper_from
from paperreader.store.log.actions import Correct, Use
from paperreader.store.merging import VARIABLE_OF
from paperreader.store.records import SourcedRecord
from paperreader.store.writer import PaperWriter
from paperreader.system.errors import PaperReaderError


def correct(store: Store, id: str, shown: Paper, typed: Paper) -> list[str]:
    """Store how `typed` differs from `shown`, and return the names of those BibTeX fields.

    Both papers are as read from BibTeX: the entry that the user was given, and the one they saved.
    """
    before, after = _fields(shown), _fields(typed)
    tags = [tag for tag in before | after if before.get(tag) != after.get(tag)]
    facts = _changed_facts(facts_of(shown), facts_of(typed))
    with store.database.transaction():
        (row,) = store.papers.rows_of([id])
        facts |= _retyped(tags, after, facts, store.papers.one(row).source_reference)
        if facts:
            paper = paper_from({name: value for name, value in facts.items() if value is not None})
            trust = dict.fromkeys(facts, int(Trust.EDIT))
            record = store.records.add(SourcedRecord(Record(paper), "edit", Trust.EDIT, trust))
            Applier(store).apply(store.log.now().change(Correct(record, Trust.EDIT)), row)
        if typed.key != shown.key:
            if not store.keys.choose(row, typed.key, Use.CITED):
                raise PaperReaderError(f"the key {typed.key} is in use for another paper")
            PaperWriter(store).touch(row)
            tags.append("key")
        if tags:
            store.database.advance("marks")  # so that the daily backup takes it
    return ["type" if tag == "@" else tag for tag in tags]


def _retyped(tags: list[str], typed: dict[str, str], facts: Facts, reference: Reference) -> Facts:
    """Return the changed fields that must be printed just as typed. None undoes an earlier one.

    In an entry that we wrote ourselves, the fields that we derive from the changed `facts` are
    left out, since each style writes them in its own form.
    """
    variables = {VARIABLE_OF.get(name, name) for name in facts}
    rewritten = {tag for variable in variables for tag in FIELDS.get(variable, ())}
    is_users_entry, retyped = "bibtex" in reference.originals, Facts()
    for tag in tags:
        was_retyped = tag in reference.retyped
        is_printed = tag not in ("abstract", "keywords") or (is_users_entry and was_retyped)
        if is_printed and (is_users_entry or tag not in rewritten or tag not in typed):
            retyped[RETYPED + tag] = typed.get(tag, "")
        elif was_retyped:
            retyped[RETYPED + tag] = None
    return retyped


def _fields(paper: Paper) -> dict[str, str]:
    original = paper.source_reference.originals["bibtex"]
    return {"@": original.type, **dict(original.fields)}


def _changed_facts(before: Facts, after: Facts) -> Facts:
    names = [name for name in before | after if before.get(name) != after.get(name)]
    if "venue" in names:
        names += ["decision", "track", "type"]  # they were of the other venue
    if "author" in names:
        names.append("authors")
    return {name: after.get(name) for name in names if not name.startswith(ORIGINAL)}
