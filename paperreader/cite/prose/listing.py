"""Sorts and numbers a list of references, and adds the letters that tell 2005a from 2005b."""

import pickle
import tempfile
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from string import ascii_lowercase
from typing import Literal, NamedTuple

from paperreader.cite.citation import separated
from paperreader.domain.paper import Paper, work_of
from paperreader.domain.reference import Work
from paperreader.spans import one_line
from paperreader.system.errors import explaining
from paperreader.text.folding import fold

# These are placeholders for text that depends on the other entries. No paper's text has them.
LETTER, NAMES_END = "\x01", "\x02"


class ProseStyle(NamedTuple):
    """A built-in style: how it writes one entry, and how it orders the list."""

    write: Callable[[Work], str]
    order: Literal["given", "year", "title"]
    is_numbered: bool = False


class _Sortable(NamedTuple):
    order: bytes
    # This is a hash of the authors and year, which a citation in the text would show.
    label: int
    text: str


def listed(papers: Iterable[Paper], style: ProseStyle) -> Iterator[str]:
    works = map(_printable_work, papers)
    if style.order == "given":
        texts: Iterable[str] = map(style.write, works)
    else:
        texts = _in_order(_entry(work, style) for work in works)
    if style.is_numbered:
        texts = (f"[{number}] {text}" for number, text in enumerate(texts, 1))
    return separated(texts, "\n")


def _printable_work(paper: Paper) -> Work:
    work = work_of(paper)
    variables = {
        name: one_line(text) for name, text in work.variables.items() if name != "abstract"
    }
    return work._replace(variables=variables)


def _entry(work: Work, style: ProseStyle) -> _Sortable:
    names = work.names.get("author") or work.names.get("editor") or ()
    title, year = fold(work.get("title")), work.get("issued")[:4]
    people = "\t".join(fold(f"{name.family}\n{name.given}") for name in names[:20]) or title
    bare_title = title.removeprefix("the ").removeprefix("an ").removeprefix("a ")
    order = (people, year, bare_title) if style.order == "year" else (people, bare_title, year)
    return _Sortable("\0".join(order).encode(), hash((people, year)), style.write(work))


def _in_order(entries: Iterable[_Sortable]) -> Iterator[str]:
    """Yield the texts in order. They wait on disk, so a list of any length needs little memory."""
    places, totals = [], Counter[int]()
    with explaining("write a temporary file"), tempfile.SpooledTemporaryFile(1 << 20) as file:
        for order, label, text in entries:
            places.append(order + b"\0" + file.tell().to_bytes(6))
            totals[label] += 1
            pickle.dump((label, text), file)

        def read(place: bytes) -> tuple[int, str]:
            file.seek(int.from_bytes(place[-6:]))
            label, text = pickle.load(file)
            return label, text

        yield from _disambiguated(map(read, sorted(places)), totals)


def _disambiguated(entries: Iterable[tuple[int, str]], totals: Counter[int]) -> Iterator[str]:
    seen, last_names = Counter[int](), ""
    for label, text in entries:
        letter = ""
        if totals[label] > 1:
            letter = _letters(seen[label])
            seen[label] += 1
        names, has_names, rest = text.partition(NAMES_END)
        if has_names and names == last_names:
            text = f"———.{rest}"
        last_names = names
        text = text.replace(f"n.d.{LETTER}", f"n.d.-{letter}") if letter else text
        text = text.replace(f"n.d.{LETTER}.", "n.d.")
        yield text.replace(LETTER, letter).replace(NAMES_END, "")


def _letters(number: int) -> str:
    rounds, place = divmod(number, len(ascii_lowercase))
    return (_letters(rounds - 1) if rounds else "") + ascii_lowercase[place]
