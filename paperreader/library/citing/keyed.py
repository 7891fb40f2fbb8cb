"""Papers and the keys that the user knows them by."""

from dataclasses import replace

from paperreader.domain.paper import Paper, is_preprint
from paperreader.domain.records import Record
from paperreader.store.database import Database
from paperreader.store.papers import Papers
from paperreader.store.records import Records
from paperreader.system.errors import PaperReaderError


def under_key(database: Database, row: int, paper: Paper, key: str) -> Paper:
    """A paper as cited by one of its keys: with the entry that came under it, if still true."""
    reference, given = paper.source_reference, Records(database).under_key(row, key)
    is_corrected = reference.retyped or any(one.overruled for one in reference.originals.values())
    if given and not is_corrected and is_preprint(given) == is_preprint(paper):
        originals = {**reference.originals, **given.source_reference.originals}
        reference = replace(reference, originals=originals)
    return replace(paper, key=key, source_reference=reference)


def rows_in_bibtex(database: Database, text: str) -> list[tuple[int, str]]:
    """The library's papers that some entries are of, with those entries' keys."""
    from paperreader.formats.bibtex import read_text
    from paperreader.formats.limits import TooLargeError
    from paperreader.store.identity import Identity
    from paperreader.store.matching.evidence import is_retitled
    from paperreader.store.matching.matcher import Matcher

    matcher, papers, found = Matcher(database), Papers(database), []
    try:
        for entry in read_text(text.encode(errors="replace").decode()):
            if isinstance(entry, Record) and (key := entry.paper.key):
                rows = matcher.rows(entry.paper, Identity.of(entry))
                if not rows and (row := papers.find(key)):
                    rows = [row] if is_retitled(entry.paper, papers.one(row)) else []
                found += [(row, key) for row in rows[:1]]
    except TooLargeError as error:
        raise PaperReaderError(f"The .bib file {error}.") from error
    return found
