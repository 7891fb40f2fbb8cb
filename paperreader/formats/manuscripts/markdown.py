"""Reads a manuscript in pandoc's Markdown. Quarto, R Markdown and Typst cite in the same way."""

import re
from bisect import bisect
from pathlib import Path
from typing import Any

import yaml
from markdown_it import MarkdownIt

from paperreader.formats.manuscripts.manuscript import Manuscript, Place
from paperreader.text.markup import plain

SUFFIXES = (".md", ".markdown", ".qmd", ".rmd", ".typ")
_METADATA = re.compile(r"\A\s*?^---[ \t]*\n(.*?\n)(?:---|\.\.\.)[ \t]*$", re.DOTALL | re.MULTILINE)
# An @ is no citation in a comment, in code, in a formula, in a link or after a backslash.
_NOT_READ = re.compile(
    r"(?s:<!--.*?(?:-->|\Z))|(?<!`)(`++)(?:[^\n]|\n(?!\n)){1,500}?\1(?!`)|\\@"
    r"|\$\$[^$]{1,2000}\$\$|\$(?!\s)[^$\n]{1,500}(?<!\s)\$(?!\d)"
)
_LINK = re.compile(r"\]\([^()\s]{1,2000}|https?://[^\s<>\]]+")
# Punctuation is part of a key only if a letter or digit follows it.
_CITATION = re.compile(
    r"(?<![\w.])@(?:\{([^{}\s]{1,200})\}|(\w(?:\w|[:.#$%&+?<>~/-](?=\w)|[:/](?=/))*))"
)
# These look like citations, but lead to a figure, a section or a numbered example.
_CROSS_REFERENCE = re.compile(r"(?i)(?:fig|tbl|eq|sec|lst|thm|lem|cor|prp|def|exm|exr)[:-]")
_LABEL = re.compile(r"(?m)^ *\(@([\w-]+)\) |<([\w:.-]+)>")
_INCLUDE = re.compile(r'\{\{< *include +([^\s>]+) *>\}\}|#include +"([^"\n]+)"')
_TYPST_BIBLIOGRAPHY = re.compile(r'#bibliography\(\s*"([^"\n]+)"')
_HEADING = re.compile(r"(?m)^# +(.+)")


def read(path: Path) -> Manuscript:
    manuscript = Manuscript()
    waiting = [(path, manuscript.open(path))]
    while waiting:
        waiting += _read_file(manuscript, *waiting.pop(0))
    for source in manuscript.sources:
        manuscript.own_keys.update(map("".join, _LABEL.findall(source)))
    return manuscript


def _read_file(manuscript: Manuscript, path: Path, text: str) -> list[tuple[Path, str]]:
    """Read one file, and return those that it includes, each with its text."""
    metadata = _METADATA.match(text)
    if metadata:
        _read_metadata(manuscript, path, metadata[1])
    source = _without_code(text, metadata[0].count("\n") if metadata else 0)
    manuscript.sources.append(source)
    line_starts = [0, *(end.end() for end in re.finditer("\n", source))]

    def place(match: re.Match[str]) -> Place:
        return Place(path, bisect(line_starts, match.start()))

    unlinked = _LINK.sub(lambda link: " " * len(link[0]), source)
    for citation in _CITATION.finditer(unlinked):
        if not _CROSS_REFERENCE.match(key := citation[1] or citation[2]):
            manuscript.cited.setdefault(key, place(citation))
    for named in _TYPST_BIBLIOGRAPHY.finditer(source):
        manuscript.bibliographies[manuscript.first_of([path.parent / named[1]])] = place(named)
    body = _METADATA.sub("", source)
    if not manuscript.title and (heading := _HEADING.search(body)):
        manuscript.title = plain(heading[1])
    manuscript.prose.append(plain(_CITATION.sub(" ", body)))
    included = (
        manuscript.included([path.parent / (name[1] or name[2])], SUFFIXES, place(name))
        for name in _INCLUDE.finditer(source)
    )
    return list(filter(None, included))


def _without_code(text: str, first_line: int) -> str:
    """Remove code, comments and formulas. Every line keeps its number."""
    lines = text.split("\n")
    blocks = MarkdownIt("commonmark").disable("inline").parse("\n".join(lines[first_line:]))
    for block in blocks:
        # Text that is indented below a footnote or a definition goes on with it, and is no code.
        if block.type == "fence" and block.map:
            start, end = (first_line + line for line in block.map)
            lines[start:end] = [""] * (end - start)
    return _NOT_READ.sub(lambda match: " " + "\n" * match[0].count("\n"), "\n".join(lines))


def _read_metadata(manuscript: Manuscript, path: Path, text: str) -> None:
    place = Place(path, 2 + text.partition("bibliography:")[0].count("\n"))
    try:
        values = yaml.load(text, yaml.BaseLoader)
    except (yaml.YAMLError, RecursionError):
        manuscript.troubles.append(f"{path}: its first block is not valid YAML, and was not read.")
        return
    if not isinstance(values, dict):
        return
    for name in _listed(values.get("bibliography")):
        if isinstance(name, str) and name:
            manuscript.bibliographies[manuscript.first_of([path.parent / name])] = place
    for reference in _listed(values.get("references")):
        if isinstance(reference, dict) and isinstance(reference.get("id"), str):
            manuscript.own_keys.add(reference["id"])
    if isinstance(title := values.get("title"), str):
        manuscript.title = manuscript.title or plain(title)
    if isinstance(abstract := values.get("abstract"), str):
        manuscript.prose.append(plain(_CITATION.sub(" ", abstract)))


def _listed(value: Any) -> list[Any]:
    return value if isinstance(value, list) else [value]
