"""Storing the user's own correction of a paper, which outranks every source."""

from paperreader.cite.bibtex_fields import FIELDS
from paperreader.domain.paper import Paper
from paperreader.domain.records import Record, Trust
from paperreader.store.applying import Applier
from paperreader.store.database import Database
from paperreader.store.facts import ORIGINAL, RETYPED, Facts, facts_of, paper_from
from paperreader.store.keys import Keys, Use
from paperreader.store.log import CORRECTION, Log
from paperreader.store.merging import VARIABLE_OF
from paperreader.store.papers import Papers
from paperreader.store.records import Records, SourcedRecord
from paperreader.store.writer import PaperWriter
from paperreader.system.errors import PaperReaderError


def correct(database: Database, id: str, shown: Paper, typed: Paper) -> list[str]:
    """Both are as read from BibTeX. Returns the fields in which they differ."""
    before, after = _fields(shown), _fields(typed)
    tags = [tag for tag in before | after if before.get(tag) != after.get(tag)]
    changes = _changed_facts(facts_of(shown), facts_of(typed))
    with database.transaction():
        (row,) = Papers(database).rows_of([id])
        reference = Papers(database).one(row).source_reference
        # What we write ourselves is written anew from its facts, in the form that each style needs.
        variables = {VARIABLE_OF.get(name, name) for name in changes}
        rewritten = {tag for variable in variables for tag in FIELDS.get(variable, ())}
        is_own = "bibtex" in reference.originals
        for tag in tags:
            is_printed = tag not in ("abstract", "keywords") or (
                is_own and tag in reference.retyped
            )
            if is_printed and (is_own or tag not in rewritten or tag not in after):
                changes[RETYPED + tag] = after.get(tag, "")
            elif tag in reference.retyped:
                changes[RETYPED + tag] = None
        if changes:
            paper = paper_from({name: one for name, one in changes.items() if one is not None})
            trust = dict.fromkeys(changes, int(Trust.EDIT))
            given = SourcedRecord(Record(paper), "edit", Trust.EDIT, trust)
            change = Records(database).add(Log(database).now().setting(CORRECTION), given)
            Applier(database).apply(change, row)
        if typed.key != shown.key:
            if not Keys(database).choose(row, typed.key, Use.CITED):
                raise PaperReaderError(f"the key {typed.key} is in use for another paper")
            PaperWriter(database).touch(row)
            tags.append("key")
        if tags:
            database.advance("marks")  # so that the daily backup takes it
    return ["type" if tag == "@" else tag for tag in tags]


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
