"""The table of venues, and reading a venue from the many ways that people write one."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cache, lru_cache
from typing import NamedTuple

from paperreader.domain.reference import UNPUBLISHED
from paperreader.system.errors import PaperReaderError
from paperreader.system.settings import ASSETS
from paperreader.text.folding import words
from paperreader.text.pasted_ids import event_page

COPILOT_SIZE = "up to 91 MB"


@dataclass(frozen=True)
class Venue:
    """One conference, as assets/venues.toml describes it."""

    short: str
    name: str
    years: list[int]
    copilot: str
    proceedings: str
    site: str | None = None
    site_from: int = 0
    openreview: str | None = None
    volume: str | None = None
    volume_from: int = 0
    pmlr: Mapping[str, int] = field(default_factory=dict)
    doubles_authors: bool = False
    titles: Mapping[str, str] = field(default_factory=dict)
    zones: Mapping[str, str | Mapping[str, str]] = field(default_factory=dict)

    def zone(self, year: int | None, place: str) -> str:
        """Return an edition's time zone. If it was in several cities, `place` names one."""
        zones = self.zones.get(str(year), "")
        if isinstance(zones, str):
            return zones
        return next(zone for city, zone in zones.items() if city.lower() in place.lower())

    def title(self, year: int | None) -> str:
        return self.titles.get(str(year)) or " ".join(
            self.proceedings.format(year=year or "").split()
        )

    def proceedings_page(self, year: int) -> str | None:
        """Return the page that lists an edition's papers with their PDFs."""
        if str(year) in self.pmlr:
            return f"https://proceedings.mlr.press/v{self.pmlr[str(year)]}/"
        return self.volume.format(year=year) if self.volume and year >= self.volume_from else None

    def has_site(self, year: int) -> bool:
        return bool(self.site) and year >= self.site_from


class Edition(NamedTuple):
    """One year of a conference."""

    venue: Venue
    year: int

    def __str__(self) -> str:
        return f"{self.venue.short} {self.year}"

    @property
    def name(self) -> str:
        """Its name on the command line, such as "iclr2026"."""
        return f"{self.venue.short.lower()}{self.year}"


class Placement(NamedTuple):
    """What a text says about where a paper appeared."""

    venue: str | None = None
    year: int | None = None
    decision: str | None = None
    track: str | None = None


@cache
def venues() -> dict[str, Venue]:
    """Return all known venues, by short name in lower case."""
    import tomllib  # most launches read no TOML

    table = tomllib.loads((ASSETS / "venues.toml").read_text(encoding="utf-8"))
    return {
        short.lower(): Venue(
            short, **{"copilot": short.lower(), "proceedings": facts["name"], **facts}
        )
        for short, facts in table.items()
    }


def known_venue(short: str | None) -> Venue | None:
    name = (short or "").lower()
    return venues().get("neurips" if name == "nips" else name)


def editions() -> list[Edition]:
    """Return all that can be downloaded: the newest first, then in the table's order."""
    offered = [Edition(venue, year) for venue in venues().values() for year in venue.years]
    return sorted(offered, key=lambda edition: -edition.year)


def event_at(link: str) -> tuple[Edition, str] | None:
    """Return the edition and the event's id, if the link is a page of a conference's programme."""
    site, year, event = event_page(link) or ("", 0, "")
    venue = next((known for known in venues().values() if known.site == site), None)
    return (Edition(venue, year), event) if venue else None


def names_edition(name: str) -> bool:
    """Whether a name is like "iclr2026", and not an id at OpenReview."""
    return "/" not in name and bool(known_venue(read_placement(name).venue))


def edition_named(name: str) -> Edition:
    placement = read_placement(name)
    if not (venue := known_venue(placement.venue)):
        raise PaperReaderError(f"{name!r} is not a known venue. `paperreader venues` lists them.")
    return Edition(venue, placement.year or max(venue.years))


# Each is tried in order, so "Rejected Submission" is a rejection.
_DECISIONS = {
    "withdrawn": r"withdr[ae]w|撤",
    "rejected": r"reject|拒|not accepted",
    "oral": r"(?:\b|conditional)oral|\btalk|top.?5\b|口头",
    "spotlight": r"spotlight|highlight|top.?25\b",
    "poster": r"poster|regular|海报",
    "submitted": r"submi[st]|\bactive|under review|pending",
    "accepted": r"accept|published|录用|接收",
}
_TRACKS = {
    "blog": r"blog",
    "journal": r"journal|\b(?:[tj]mlr|tog)\b|annals",
    "workshop": r"workshop",
    "findings": r"findings",
    "tiny papers": r"tiny.?papers",
    "datasets and benchmarks": r"datasets?.{1,5}benchmarks?",
    "evaluations and datasets": r"evaluations?.{1,5}datasets?",
    "position": r"\bposition",
}
# Tracks that are printed in the conference's own proceedings.
PROCEEDINGS_TRACKS = (None, "datasets and benchmarks", "evaluations and datasets", "position")
_YEAR = re.compile(r"(?<!\d)(?:19|20)\d\d(?!\d)")
_STANDING = re.compile(
    # Only at an end of the name, since "Oral History" is no decision.
    r"^(?:submitted|accepted) (?:to|at)\b|\b(?:accept(?:ed)?|(?:desk )?rejected|withdrawn"
    r"|submission|poster|spotlight|oral)\b"
    r"(?=(?: \(?(?:submission|presentation|poster|spotlight|oral))?\)?$)",
    re.IGNORECASE,
)
_FILLER = re.compile(
    r"proceedings|proc|of|the|in|advances|annual|conference|on|ieee|cvf|rsj|acm|cc|org|main|track"
    r"|volume|long|short|papers?|posts?|blind|notable|top|submission|desk|to|at|human|language"
    r"|sigkdd|conditional(?:ly)?|technologies|\d+(?:st|nd|rd|th)?|\w+(?:th|ty|first|second|third)|first|second|third"
)


@lru_cache(maxsize=256)
def read_decision(text: str) -> str | None:
    return _first_named(_DECISIONS, text)


@lru_cache(maxsize=256)
def read_track(text: str) -> str | None:
    return _first_named(_TRACKS, text)


def is_acceptance(status: str) -> bool:
    """Whether a status means that the paper was accepted. "Invite to workshop" does not."""
    decision = read_decision(status)
    return decision not in UNPUBLISHED if decision else read_track(status) != "workshop"


def _first_named(patterns: Mapping[str, str], text: str) -> str | None:
    lowered = text.lower().replace("_", " ")
    return next((name for name, sign in patterns.items() if re.search(sign, lowered)), None)


def read_year(text: str) -> int | None:
    match = _YEAR.search(text)
    return int(match[0]) if match else None


@lru_cache(maxsize=4096)
def read_placement(text: str) -> Placement:
    """Read "ICLR 2026 Poster", "iclr2026", "ICLR.cc/2026/Conference" or a proceedings title."""
    year = read_year(text)
    if not text or re.match(r"(?i)arxiv|corr\b|preprint", text):
        return Placement(year=year)
    if titled := _titled_editions().get(text.partition(" (Volume")[0]):
        return titled
    spaced = re.sub(r"(?<=[a-zA-Z])'?(?=\d\d)", " ", _with_short_name(text).replace("_", " "))
    venue, rest = _venue_named(words(spaced))
    # What is left must be idle words, or "Asian Conference on Learning Theory" would be COLT.
    name_words = words(venue.name) if venue else []
    others = [word for word in rest if not (_FILLER.fullmatch(word) or word in name_words)]
    decision, track = read_decision(" ".join(rest)), read_track(" ".join(rest))
    is_exact = all(read_decision(word) or read_track(word) for word in others)
    if venue and (is_exact or (track and track != "journal")):
        if not year and (short_year := re.search(rf"(?i){venue.short} ?['’-]?(\d\d)\b", text)):
            year = 2000 + int(short_year[1])
        return Placement(venue.short, year, decision, track)
    standing = " ".join(_STANDING.findall(text))
    name = " ".join(_STANDING.sub("", _YEAR.sub("", text)).replace("()", "").split()).strip(" ,-/")
    return Placement(name or None, year, read_decision(standing))


@cache
def _titled_editions() -> dict[str, Placement]:
    """Return the edition of each proceedings title. One that several years share gives no year."""
    found: dict[str, Placement] = {}
    for venue in venues().values():
        for year, title in venue.titles.items():
            found[title] = Placement(venue.short, None if title in found else int(year))
    return found


def _with_short_name(text: str) -> str:
    """Replace the start of an OpenReview id, such as "ACM.org/TheWebConf", by the venue."""
    for venue in venues().values():
        if venue.openreview and text.startswith(f"{venue.openreview}/"):
            return venue.short + text.removeprefix(venue.openreview)
    return text


def _venue_named(found: list[str]) -> tuple[Venue | None, list[str]]:
    """The venue that some words name, and the other words."""
    text = f" {' '.join(found)} "
    venue = next(filter(None, map(known_venue, found)), None)
    for candidate in sorted(venues().values(), key=lambda known: -len(known.name)):
        name = f" {' '.join(words(candidate.name))} "
        if name in text and venue in (None, candidate):
            venue, text = candidate, text.replace(name, " ")
            break
    return venue, [word for word in text.split() if not venue or known_venue(word) is not venue]
