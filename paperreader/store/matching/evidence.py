"""Whether two accounts are of one work. When in doubt they are not."""

import re
import unicodedata
from collections.abc import Callable, Collection, Sequence

from paperreader.domain.paper import ARXIV, Paper, has_venue, is_preprint, outlet_of
from paperreader.domain.records import Record
from paperreader.domain.reference import DRAFTS, JOURNALS
from paperreader.store.identity import Identity
from paperreader.text.folding import squeezed, words
from paperreader.text.identifiers import Kind
from paperreader.text.names import last_name

# The likeness of records with the same title and the same abstract.
CERTAIN = 5
# In words.
_FULL_ABSTRACT = 60
_PUBLISHED_PREPRINTS = (*DRAFTS, "article-journal", "paper-conference", "chapter")
_ONLINE_WORKS = ("webpage", "document", "software", "dataset")
_SMALL_WORDS = {"the", "of", "and", "on", "in", "for", "proceedings", "proc"}


def details_clash(first: Paper, other: Paper) -> bool:
    """Whether their venues, types, years or places in a volume tell two papers apart."""
    has_venues = has_venue(first) and has_venue(other)
    if has_venues and not _is_same_venue(str(first.venue), str(other.venue)):
        return True
    kinds = [_type(first), _type(other)]
    # Within one venue the type is only how somebody chose to cite it.
    if not has_venues and _types_clash(kinds):
        return True
    slack = 0 if has_venues else _years_of_slack(kinds)
    if _years_apart(first, other) > slack:
        return True
    if all(kind in _ONLINE_WORKS for kind in kinds):
        return _differ(first.url, other.url) or _differ(first.year, other.year)
    return not _has_draft(kinds) and _places_differ(first, other)


def _years_apart(first: Paper, other: Paper) -> int:
    """Return how far their years differ, or 0 if either has none.

    A paper is listed under its conference's year, which may have been misread. So two that are
    cited with the same year do not differ.
    """
    cited = [paper.source_reference.get("issued")[:4] for paper in (first, other)]
    if not (first.year and other.year) or (cited[0] and cited[0] == cited[1]):
        return 0
    return abs(first.year - other.year)


def _has_draft(kinds: Sequence[str]) -> bool:
    return any(kind in DRAFTS for kind in kinds)


def _types_clash(kinds: Sequence[str]) -> bool:
    """Whether two types differ, other than as a preprint and its published version do."""
    is_publication = _has_draft(kinds) and all(kind in _PUBLISHED_PREPRINTS for kind in kinds)
    return _differ(*kinds) and not is_publication


def _years_of_slack(kinds: Sequence[str]) -> int:
    """Return how far the years of one work may differ between accounts of these types."""
    if _has_draft(kinds):
        return 3
    return 0 if all(kinds) else 2


def _type(paper: Paper) -> str:
    """Return a paper's CSL type, or "" if nothing is known of it."""
    kind = outlet_of(paper)["type"]
    is_known = paper.venue or paper.source_reference.get("type") or kind == "article"
    return "" if not is_known else "article-journal" if kind in JOURNALS else kind


def _differ(first: object, other: object) -> bool:
    """Whether both values are given, and are not equal."""
    return bool(first and other and first != other)


def _places_differ(first: Paper, other: Paper) -> bool:
    return any(
        _differ(
            *(squeezed(paper.source_reference.get(name).split("-")[0]) for paper in (first, other))
        )
        for name in ("volume", "page", "edition", "number")
    )


def _is_same_venue(first: str, other: str) -> bool:
    """Whether two names are equal, or one abbreviates the other as "Nat. Commun." does."""
    ours, theirs = ([w for w in words(name) if w not in _SMALL_WORDS] for name in (first, other))
    if ours == theirs or len(ours) != len(theirs) or len(ours) < 2:
        return ours == theirs
    return all(a.startswith(b) or b.startswith(a) for a, b in zip(ours, theirs, strict=True))


def likeness(new: Paper, identity: Identity, old: Paper, shared: Collection[int]) -> float:
    """Return how surely two records without a common id are one paper, or 0 if they are not.

    `shared` has the fingerprints that they have in common.
    """
    if details_clash(new, old):
        return 0
    same_title, same_abstract = identity.title in shared, identity.abstract in shared
    if same_title and same_abstract:
        return CERTAIN
    if share_no_author(new, old):
        return 0
    if not (new.source_title and old.source_title):
        if any(event in shared for event in identity.events):
            return 4
        return 3 if same_abstract else _revised(new, identity, old, shared)
    if same_title:
        return 0 if signs_differ(new, old) else _under_one_title(new, old)
    # A short abstract that two titles share is a placeholder, such as "To be announced".
    return 2 if same_abstract and len(new.source_abstract) > 100 else 0


def _under_one_title(new: Paper, old: Paper) -> float:
    """Return the likeness of two records that have the same title."""
    has_other_lead = _are_strangers(_people(new)[:1], _people(old)[:1])
    if not (new.source_abstract and old.source_abstract):
        return 0 if has_other_lead else 1
    overlap = _overlap(new, old, 1)
    has_same_lead = _people(new) and _people(old) and not has_other_lead
    is_one_page = not _differ(new.url, old.url) or is_preprint(new) != is_preprint(old)
    return 1 + overlap if overlap > 0.4 or (has_same_lead and is_one_page) else 0


def contradicts_id(new: Paper, old: Paper, kind: Kind) -> bool:
    """Whether two works only share an id: chapters do, and so do entries copied from another."""
    is_cited = new.source_reference.variables or old.source_reference.variables
    is_revision = new.venue == old.venue == ARXIV
    if is_revision or not (is_cited and new.source_title and old.source_title):
        return False
    are_strangers = share_no_author(new, old)
    if squeezed(new.title) == squeezed(old.title):
        return signs_differ(new, old) or (are_strangers and _differ(_type(new), _type(old)))
    if new.source_abstract and old.source_abstract and _overlap(new, old, 1) > 0.6:
        return False
    is_draft = is_preprint(new) or is_preprint(old)
    return (
        are_strangers
        or (_needs_like_titles(new, old, kind) and not titles_alike(new, old))
        or (not is_draft and _places_differ(new, old))
        or signs_differ(new, old)
    )


def _needs_like_titles(new: Paper, old: Paper, kind: Kind) -> bool:
    """Whether a shared id is too weak to outweigh different titles."""
    has_other_lead = _are_strangers(_people(new)[:1], _people(old)[:1])
    # A title may change on the way to print, but hardly between two entries of one kind.
    are_entries = bool(new.source_reference.originals and old.source_reference.originals)
    is_one_stage = are_entries and is_preprint(new) == is_preprint(old)
    return has_other_lead or kind is Kind.DOI or is_one_stage


def is_on_page(page: Paper, paper: Paper) -> bool:
    """Whether the paper whose id is on a PDF's first page is that PDF, and not only cited."""
    if not paper.source_title or titles_alike(page, paper):
        return True
    if page.source_abstract and paper.source_abstract and _overlap(page, paper, 1) > 0.6:
        return True
    # arXiv stamps each version itself, and a later one may have another title.
    has_authors = bool(page.authors and paper.authors) and not share_no_author(page, paper)
    return has_authors and is_preprint(page)


def is_version_of(page: Paper, paper: Paper) -> bool:
    """Whether a file's first page is this paper, perhaps revised, and not its authors' next one."""
    if set(Identity.of(Record(page)).ids) & set(Identity.of(Record(paper)).ids):
        return is_on_page(page, paper)
    if share_no_author(page, paper) or not (paper.source_title or paper.source_abstract):
        return False
    titles = squeezed(page.title), squeezed(paper.title)
    heads = squeezed(page.title.partition(":")[0]), squeezed(paper.title.partition(":")[0])
    if titles[0] in (titles[1], heads[1]) or titles[1] == heads[0]:
        return not signs_differ(page, paper)
    # Short abstracts by one author may share most of their words.
    least = 0.4 if len(words(page.abstract)) >= _FULL_ABSTRACT else 0.9
    return _overlap(page, paper, 3) >= least


def is_retitled(entry: Paper, paper: Paper) -> bool:
    """Whether an entry under a paper's own key is that paper, though its wording has drifted."""
    if _are_strangers(_people(entry)[:1], _people(paper)[:1]) or signs_differ(entry, paper):
        return False
    return not entry.source_title or titles_alike(entry, paper, of=max)


def titles_alike(first: Paper, other: Paper, of: Callable[[int, int], int] = min) -> bool:
    """Whether two titles share most words of the shorter one, or of the longer if `of` is max."""
    ours, theirs = set(words(first.title)), set(words(other.title))
    return len(ours & theirs) >= 0.6 * of(len(ours), len(theirs))


def signs_differ(first: Paper, other: Paper) -> bool:
    """Whether two titles differ in signs that matter, as "Net" and "Net++" do."""

    def signs(title: str) -> list[str]:
        attached = re.findall(r"(?<=\w)[^\w\s<>|~=−×]+", title)
        signs = "".join(attached)
        return [sign for sign in signs if sign in "#*†♯" or unicodedata.category(sign) == "Sm"]

    is_spacing = first.title.replace(" ", "").lower() == other.title.replace(" ", "").lower()
    return not is_spacing and signs(first.title) != signs(other.title)


def _revised(new: Paper, identity: Identity, old: Paper, shared: Collection[int]) -> float:
    """Return the likeness of two records whose abstracts differ, when one has no title."""
    if new.source_abstract and old.source_abstract:
        overlap = _overlap(new, old, 3)
        return overlap if overlap >= 0.5 else 0
    kept = sum(sentence in shared or -sentence in shared for sentence in identity.sentences)
    return 0.5 if kept >= max(2, len(identity.sentences) / 3) else 0


def share_no_author(first: Paper, other: Paper) -> bool:
    """Whether both papers name authors, and have none in common."""
    return _are_strangers(_people(first), _people(other))


def _people(paper: Paper) -> Sequence[str]:
    return paper.authors or list(map(str, paper.source_reference.names.get("editor", ())))


def _are_strangers(ours: Sequence[str], theirs: Sequence[str]) -> bool:
    def signs(names: Sequence[str]) -> set[tuple[str, str]]:
        people = set()
        for name in names:
            if first := words(name):
                family = "".join(words(last_name(name)))
                # Either order, since sources disagree on Wang Li and Li Wang.
                people |= {(first[0][:1], family), (family[:1], first[0])}
        return people

    return bool(ours and theirs) and signs(ours).isdisjoint(signs(theirs))


def _overlap(first: Paper, other: Paper, run: int) -> float:
    """Return the share of all runs of `run` words that two abstracts have in common."""

    def runs(paper: Paper) -> set[tuple[str, ...]]:
        found = [word for word in words(paper.abstract) if run > 1 or len(word) not in (2, 3)]
        return set(zip(*(found[start:] for start in range(run)), strict=False))

    ours, theirs = runs(first), runs(other)
    return 2 * len(ours & theirs) / (len(ours) + len(theirs) or 1)
