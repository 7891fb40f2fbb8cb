"""Reads the metadata that Crossref and DataCite give for a DOI. It is nearly CSL-JSON."""

import re
from collections.abc import Mapping
from typing import Any

from paperreader.domain.records import Entry
from paperreader.domain.venues import read_year
from paperreader.formats.cells import line_in, source_in
from paperreader.formats.csl_json import reference_in
from paperreader.formats.fields import record_from
from paperreader.text.folding import squeezed

_TYPES = {
    "edited-book": "book", "reference-book": "book", "proceedings": "book", "book-part": "chapter",
    "reference-entry": "chapter", "peer-review": "document", "standard": "report",
}  # fmt: skip
_DATES = ("issued", "published-print", "published-online", "posted", "approved")
_HEADING = re.compile(r"^\s*<(jats:)?title>\s*(?:abstract|summary)\W*</\1?title>", re.I)
_TEX = re.compile(
    r"<(?:jats:)?alternatives>((?:(?!alternatives>).)*)</(?:jats:)?alternatives>", re.S
)
_TAG = re.compile(r"</?(?:(?:jats|mml):([\w-]+)|(scp|p|span|inline-formula|tex-math))\b[^<>]*>")
_HTML = {"italic": "i", "bold": "b", "sub": "sub", "sup": "sup"}


def read_work(given: Mapping[str, Any], doi: str) -> Entry:
    """Build a record from a work's metadata. `doi` is the DOI requested, which may be an alias."""
    item = dict(given)
    containers = _listed(item.get("container-title"))
    item["container-title"] = containers[-1] if containers else ""
    if server := _institution(item):
        item["container-title"], item["publisher"] = server, ""
    item["collection-title"] = containers[0] if containers[1:] else item.get("collection-title")
    item |= {name: next(iter(_listed(item.get(name))), "") for name in ("ISSN", "ISBN")}
    item["type"] = _TYPES.get(kind := line_in(item.get("type")), kind)
    item["page"] = item.get("page") or item.get("article-number")
    item["publisher-place"] = item.get("publisher-place") or item.get("publisher-location")
    item["issued"] = next((item[name] for name in _DATES if _is_dated(item.get(name))), None)
    if not item["issued"] and kind == "proceedings-article":
        # Older proceedings have the year only in their name.
        item["issued"] = read_year(item["container-title"])
    for role in ("author", "editor"):
        item[role] = list(map(_person, item[role])) if isinstance(item.get(role), list) else None
    canonical = line_in(item.get("DOI")).lower() or doi
    values = {
        "id": doi,
        "title": _title(item),
        "abstract": _without_jats(_HEADING.sub("", source_in(item.get("abstract")))),
        "doi": canonical,
        "url": f"https://doi.org/{canonical}",
    }
    return record_from(values, doi, reference=reference_in(item))


def _listed(value: object) -> list[str]:
    return list(filter(None, map(line_in, value if isinstance(value, list) else [value])))


def _is_dated(date: object) -> bool:
    return bool(re.search(r"\d{4}", str(date)))


def _person(person: object) -> object:
    is_organisation = isinstance(person, dict) and "name" in person and "family" not in person
    return {"literal": person["name"]} if is_organisation and isinstance(person, dict) else person


def _institution(item: Mapping[str, Any]) -> str:
    """Return the server that hosts a preprint, such as bioRxiv."""
    hosts = item.get("institution") if item.get("type") == "posted-content" else None
    first = hosts[0] if isinstance(hosts, list) and hosts else hosts
    return line_in(first.get("name")) if isinstance(first, dict) else ""


def _title(item: Mapping[str, Any]) -> str:
    title, subtitle = (
        _without_jats(next(iter(_listed(item.get(name))), "")) for name in ("title", "subtitle")
    )
    if not subtitle or squeezed(subtitle) in squeezed(title):
        return title
    return f"{title}{'' if title.endswith(tuple(':?!.')) else ':'} {subtitle}".lstrip(": ")


def _without_jats(text: str) -> str:
    """Remove JATS markup. Keep emphasis as HTML, and keep only one form of each formula."""

    def formula(match: re.Match[str]) -> str:
        tex = re.search(r"\$\$(.+?)\$\$", match[1], re.S)
        return f"${tex[1]}$" if tex else match[1]

    def tag(match: re.Match[str]) -> str:
        name, slash = match[1] or match[2], "/" if match[0].startswith("</") else ""
        if name in _HTML:
            return f"<{slash}{_HTML[name]}>"
        return {"p": " ", "sec": " ", "title": ": " if slash else " "}.get(name, "")

    return " ".join(_TAG.sub(tag, _TEX.sub(formula, text)).split())
