"""Two accounts of one paper made into one, fact by fact."""

from collections.abc import Collection, Iterable
from dataclasses import replace
from typing import Any

from anyascii import anyascii

from paperreader.domain.paper import ARXIV, Paper, has_venue, is_preprint, is_published
from paperreader.domain.records import Trust
from paperreader.domain.reference import ACCEPTED, ROLES, VARIABLES
from paperreader.store.facts import ORIGINAL, Facts, SourcedPaper, facts_of, paper_from
from paperreader.text.folding import squeezed
from paperreader.text.markup import plain
from paperreader.text.names import OTHERS, last_name, recased

# The variable of a citation that each fact gives, where its name differs.
VARIABLE_OF = {
    "source_title": "title", "authors": "author", "year": "issued", "doi": "DOI", "url": "URL",
    "source_abstract": "abstract", "keywords": "keyword",
}  # fmt: skip
# What a preprint says of itself is not true of the published paper.
_OF_THE_PREPRINT = {"venue", "year", "decision", "track", "doi", *VARIABLES} - {
    "eprint",
    "language",
}
_IF_PUBLISHED_WITHOUT = {"source_title": "source_title", "url": "url"} | dict.fromkeys(
    ("authors", "author"), "authors"
)


_PLACEMENT = ("venue", "year", "decision", "track")


def merged(old: SourcedPaper, new: SourcedPaper) -> SourcedPaper:
    """Return one paper with the best of both accounts' facts. It keeps the id and key of `old`."""
    old, new = _without_arxiv(old, new), _without_arxiv(new, old)
    old = _without_listed_venue(old, new, is_newer=False)
    new = _without_listed_venue(new, old, is_newer=True)
    if is_preprint(old.paper) and is_published(new.paper) and not _is_edit(new):
        old = _as_published(old, new)
    elif is_preprint(new.paper) and is_published(old.paper) and not _is_edit(new):
        new = _as_published(new, old)
    elif _revises(new.paper, old.paper):
        old = _without_entry(old, new.paper)
    ours, theirs, trust = facts_of(old.paper), facts_of(new.paper), dict(old.trust)
    for name, level in new.trust.items():
        if _wins(name, new, old, theirs.get(name), ours.get(name)):
            ours[name], trust[name] = theirs.get(name), level
    facts = {name: value for name, value in ours.items() if value is not None}
    edited = [name for name, level in trust.items() if level == Trust.EDIT]
    paper = paper_from(_overruling(facts, edited) if edited else facts)
    return SourcedPaper(replace(paper, id=old.paper.id, key=old.paper.key), trust)


def _wins(name: str, new: SourcedPaper, old: SourcedPaper, theirs: Any, ours: Any) -> bool:
    """Whether the new account's value of one fact replaces the old one's."""
    lead = new.trust[name] - old.trust.get(name, 0)
    if Trust.EDIT in (new.trust[name], old.trust.get(name)):
        return lead >= 0
    if lead and Trust.LIST in (new.trust[name], old.trust.get(name)) and ours and theirs:
        return lead > 0
    if name == "source_title" and not lead and new.trust[name] == Trust.LIST and ours and theirs:
        return len(ours.split()) < min(4, len(theirs.split()))  # only a nickname gives way
    if theirs is None or _says_more(name, old.paper, new.paper):
        return False
    if ours is None or _says_more(name, new.paper, old.paper):
        return True
    if name.startswith(ORIGINAL):  # the entry stays with the key that the paper took first
        return bool(ours.overruled and not theirs.overruled) or ours.key in ("", theirs.key)
    return lead > 0 or (lead == 0 and not _respelled(name, ours, theirs))


def _without_arxiv(account: SourcedPaper, other: SourcedPaper) -> SourcedPaper:
    """Drop "arXiv" as an account's venue if the other account names a real one."""
    if account.paper.venue == ARXIV and has_venue(other.paper):
        return _without(
            account, ("venue", "year") if other.paper.year else ("venue",), facts_of(account.paper)
        )
    return account


def _without_listed_venue(
    account: SourcedPaper, other: SourcedPaper, is_newer: bool
) -> SourcedPaper:
    """Drop the venue and year that only a list gave, if the other account has better."""
    listed = [name for name in _PLACEMENT if account.trust.get(name) == Trust.LIST]
    if not listed or (account.paper.venue, account.paper.year) == (
        other.paper.venue,
        other.paper.year,
    ):
        return account
    if other.trust.get("venue") == Trust.LIST:
        is_outranked = is_newer
    else:
        is_described = other.trust.get("source_title", 0) > Trust.LIST
        is_placed = other.paper.source_reference or (is_described and is_preprint(other.paper))
        is_on_arxiv = other.trust.get("eprint") == Trust.REGISTRY and is_preprint(other.paper)
        is_outranked = bool(other.paper.venue or (is_placed and not is_on_arxiv))
    return _without(account, listed, facts_of(account.paper)) if is_outranked else account


def _is_edit(sourced: SourcedPaper) -> bool:
    return set(sourced.trust.values()) == {Trust.EDIT}


def _as_published(preprint: SourcedPaper, published: SourcedPaper) -> SourcedPaper:
    """Return a preprint without the facts that are not true of its published version."""
    given = {
        name
        for name, sign in _IF_PUBLISHED_WITHOUT.items()
        if published.trust.get(sign, 0) > Trust.LIST and getattr(published.paper, sign)
    }
    # A correction of its title or authors outlasts publication, but not one of where it was.
    kept = {name for name in given | {"type"} if preprint.trust.get(name) == Trust.EDIT}
    gone = set() if "type" in kept else (_OF_THE_PREPRINT | given) - kept
    return _without(preprint, gone, _overruling(facts_of(preprint.paper), gone))


def _revises(new: Paper, old: Paper) -> bool:
    """Whether `new` is the user's same entry again. What it no longer says was then wrong."""
    ours, theirs = old.source_reference.originals, new.source_reference.originals
    return any(
        entry.key and notation in ours and ours[notation].key == entry.key
        for notation, entry in theirs.items()
    )


def _without_entry(old: SourcedPaper, new: Paper) -> SourcedPaper:
    """Return the old account without the facts that its earlier entry stated."""
    entries = [
        old.paper.source_reference.originals.get(notation)
        for notation in new.source_reference.originals
    ]
    stated = {name for entry in entries if entry for name in entry.stated if entry.stands_for(name)}
    stated &= {"title", "DOI", "URL", *VARIABLES, *ROLES}
    facts = facts_of(old.paper)
    gone = {
        name
        for name in facts
        if VARIABLE_OF.get(name, name) in stated and old.trust.get(name) == Trust.FILE
    }
    return _without(old, gone, facts)


def _without(sourced: SourcedPaper, gone: Collection[str], facts: Facts) -> SourcedPaper:
    paper = paper_from({name: value for name, value in facts.items() if name not in gone})
    trust = {name: level for name, level in sourced.trust.items() if name not in gone}
    return SourcedPaper(replace(paper, id=sourced.paper.id, key=sourced.paper.key), trust)


def _overruling(facts: Facts, names: Iterable[str]) -> Facts:
    """Return the facts, with the user's own entries marked as outdated for those in `names`."""
    variables = {VARIABLE_OF.get(name, name) for name in names}
    return facts | {
        name: entry._replace(overruled=tuple(sorted({*entry.overruled, *variables})))
        for name, entry in facts.items()
        if name.startswith(ORIGINAL)
    }


def _says_more(name: str, paper: Paper, other: Paper) -> bool:
    """Whether `paper` has this fact more exactly than `other`, whichever is trusted more."""
    if name == "decision" and paper.decision and paper.decision != other.decision:
        vague_yes = other.decision == "accepted" and paper.decision in ACCEPTED
        return vague_yes or other.decision == "submitted"
    if name == "year":
        return bool(paper.year and paper.venue and not other.venue)
    if name == "url":
        return "openreview.net/" in (paper.url or "") and "openreview.net/" not in (other.url or "")
    if name in ("issued", "page"):  # a day beside its year, or a range beside its first page
        start = other.source_reference.get(name)
        return paper.source_reference.get(name).startswith(f"{start}-") and bool(start)
    if name == "authors" and paper.authors != other.authors:
        return paper.authors == tuple(map(recased, other.authors)) or _abridges(other, paper)
    return name == "author" and _abridges(other, paper)


def _abridges(short: Paper, full: Paper) -> bool:
    """Whether a list of authors is another with only initials, or only its first names."""
    if not short.authors or len(" ".join(short.authors)) >= len(" ".join(full.authors)):
        return False
    is_cut = OTHERS in short.source_reference.names.get("author", ())
    pairs = zip(short.authors, full.authors, strict=False)
    is_start = all(squeezed(last_name(a)) == squeezed(last_name(b)) for a, b in pairs)
    has_initials = all(name[1:2] in (".", " ", "-") or name[:2].isupper() for name in short.authors)
    return is_start and (is_cut or (has_initials and len(short.authors) == len(full.authors)))


def _respelled(name: str, ours: Any, theirs: Any) -> bool:
    """Whether texts differ only in markup or accents, as after a round trip through BibTeX."""
    if ours == theirs or name not in ("source_title", "source_abstract", "authors"):
        return False
    first, other = (" ".join(text) if name == "authors" else text for text in (ours, theirs))
    if name == "authors" and first.isascii():
        return False
    return squeezed(anyascii(plain(first))) == squeezed(anyascii(plain(other)))
