"""Reads the user's own manuscript: its prose, and what it cites."""

import re
from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

from paperreader.domain.paper import Paper
from paperreader.domain.records import Record
from paperreader.formats.bibtex import read
from paperreader.formats.input_file import opened
from paperreader.spans import printable
from paperreader.system.errors import PaperReaderError
from paperreader.text.folding import words
from paperreader.text.markup import plain
from paperreader.text.scanner import URL, trimmed_url

_KINDS = (".tex", ".md", ".markdown", ".txt", ".bib")
_MOST_CHARACTERS = 2_000_000
_MOST_INCLUDES = 100
_TEX_COMMENT = re.compile(r"(?<!\\)((?:\\\\)*)%.*")
_TEX_HIDDEN = re.compile(
    r"(?s)\\begin\{comment\}.*?(?:\\end\{comment\}|\Z)|\\iffalse\b.*?(?:\\fi\b|\Z)"
)
_TEX_INCLUDE = re.compile(r"\\(?:input|include|subfile)\{([^{}]{1,200})\}")
_TEX_BIBLIOGRAPHY = re.compile(r"\\(?:bibliography|addbibresource)\{([^{}]{1,400})\}")
_TEX_CITATION = re.compile(
    r"\\[a-zA-Z]{0,12}[cC]ite[a-z]*\*?(?:\[[^\[\]]{0,80}\]){0,2}\{([^{}]{1,2000})\}"
)
_TEX_TITLE = re.compile(r"\\(?:icml)?title(?:\[[^\[\]]{0,200}\])?\{((?:[^{}]|\{[^{}]*\}){1,400})\}")
_TEX_NOT_PROSE = re.compile(
    r"\\(?:label|[a-zA-Z]{0,8}ref|begin|end|includegraphics|bibliography\w*|input|include|usepackage)"
    r"(?:\[[^\[\]]{0,200}\])?\{[^{}]{0,400}\}|\\[a-zA-Z]+"
)
_MARKDOWN_HIDDEN = re.compile(r"(?s)<!--.*?(?:-->|\Z)|\A---\n.*?\n---\n")
_MARKDOWN_CITATION = re.compile(r"(?<!\w)@([\w:.-]*\w)")


class Draft(NamedTuple):
    """A manuscript. `references` are the cited entries of its .bib files.

    `bibliography` is the source of its `thebibliography` environment, if it has one.
    """

    title: str = ""
    text: str = ""
    # Citation keys, links and ids.
    citations: tuple[str, ...] = ()
    references: tuple[Paper, ...] = ()
    bibliography: str = ""


def read_draft(path: Path) -> Draft:
    suffix = path.suffix.lower()
    if suffix not in _KINDS:
        raise PaperReaderError(f"A draft must be a .tex, .md, .txt or .bib file; {path} is not.")
    if path.is_file() and not path.stat().st_size:
        draft = Draft()
    elif suffix == ".bib":
        entries = _bib_entries(path)
        draft = Draft(
            citations=(*entries, *_links(entries.values())), references=tuple(entries.values())
        )
    else:
        draft = _read_tex(path) if suffix == ".tex" else _read_markdown(_text(path))
    if not (words(draft.text) or draft.references):
        raise PaperReaderError(
            f"{path} has no text outside its comments and preamble. Write a title and a paragraph "
            "on the subject, then try again."
        )
    return draft


def _text(path: Path) -> str:
    with opened(path, skip_empty=True) as given:
        text = given.read_text(_MOST_CHARACTERS + 1)
    if len(text) > _MOST_CHARACTERS:
        raise PaperReaderError(f"{path} is past the limit of {_MOST_CHARACTERS:,} characters.")
    return printable(text)


def _bib_entries(path: Path) -> dict[str, Paper]:
    with opened(path, skip_empty=True) as given:
        return {entry.paper.key: entry.paper for entry in read(given) if isinstance(entry, Record)}


def _links(papers: Iterable[Paper]) -> list[str]:
    return [link for paper in papers for link in (paper.id, paper.url, paper.doi) if link]


def _urls(text: str) -> list[str]:
    return [trimmed_url(url.split(")")[0]) for url in re.findall(URL, text)]


def _read_markdown(source: str) -> Draft:
    title = re.search(r"(?m)^(?:title: *|# +)(.+)", source)
    text = _MARKDOWN_HIDDEN.sub(" ", source)
    citations = (*_MARKDOWN_CITATION.findall(text), *_urls(text))
    prose = re.sub(URL, " ", _MARKDOWN_CITATION.sub(" ", text))
    is_visible = title and (title[0] in text or title[0].startswith("title"))
    return Draft(title[1] if title and is_visible else "", plain(prose), citations)


def _beside(draft: Path, name: str, suffix: str) -> Path | None:
    """Return the path of a file that the draft names, if it is in or below the draft's folder."""
    name = name.strip()
    path = (draft.parent / (name if name.endswith(suffix) else name + suffix)).resolve()
    return path if path.is_relative_to(draft.parent.resolve()) and path.is_file() else None


def _read_tex(path: Path) -> Draft:
    read = {path.resolve()}

    def expanded(file: Path) -> str:
        source = _TEX_HIDDEN.sub(" ", _TEX_COMMENT.sub(r"\1", _text(file)))
        return _TEX_INCLUDE.sub(include, source)

    def include(match: re.Match[str]) -> str:
        file = _beside(path, match[1], ".tex")
        if not file or file in read or len(read) > _MOST_INCLUDES:
            return " "
        read.add(file)
        return expanded(file)

    source = expanded(path)
    preamble, has_body, body = source.partition(r"\begin{document}")
    body = body if has_body or r"\documentclass" in preamble else preamble
    body, _, bibliography = body.partition(r"\end{document}")[0].partition(
        r"\begin{thebibliography}"
    )
    keys = [key.strip() for keys in _TEX_CITATION.findall(body) for key in keys.split(",")]
    names = [name for names in _TEX_BIBLIOGRAPHY.findall(source) for name in names.split(",")]
    files = filter(None, (_beside(path, name, ".bib") for name in names))
    entries = {key: paper for file in files for key, paper in _bib_entries(file).items()}
    references = tuple(entries[key] for key in keys if key in entries)
    title = _TEX_TITLE.search(source)
    prose = _TEX_NOT_PROSE.sub(" ", re.sub(URL, " ", _TEX_CITATION.sub(" ", body)))
    citations = (*keys, *_links(references), *_urls(body + bibliography))
    return Draft(
        plain(title[1]) if title else "", prose.strip(), citations, references, bibliography
    )
