"""Writes BibTeX and biblatex entries. An entry that the user imported keeps its own fields."""

import re
from collections.abc import Iterable, Iterator
from functools import partial
from typing import NamedTuple
from urllib.parse import quote

from paperreader.cite import own_tex
from paperreader.cite.bibtex_fields import BIBLATEX_ONLY, FIELDS, MONTHS, NOTE_FIELD, TYPES
from paperreader.cite.citation import Fields, Warn, amended, separated
from paperreader.cite.latex import Latex
from paperreader.domain.paper import Paper, work_of
from paperreader.domain.reference import JOURNALS, Original, Work
from paperreader.text.markup import plain_line
from paperreader.text.names import OTHERS, Name

_URL_CHARACTERS = "/:?=&#%+,;@!*()[]~"
# With longer fields, older installations of BibTeX and TeX run out of memory.
_LONGEST_FIELD = 4000
_PUBLISHERS = {"thesis": "school", "report": "institution"}


class WrittenEntry(NamedTuple):
    """The text of one BibTeX entry."""

    text: str
    # This is a @preamble block with the definitions that the entry needs.
    preamble: str = ""


def bibtex(papers: Iterable[Paper], warn: Warn, unicode: bool = False) -> Iterator[str]:
    def blocks() -> Iterator[str]:
        preambles = {""}
        for paper in papers:
            text, preamble = entry(paper, warn, unicode)
            if preamble not in preambles:
                preambles.add(preamble)
                yield preamble
            yield text

    return separated(blocks(), "\n\n")


biblatex = partial(bibtex, unicode=True)


def entry(paper: Paper, warn: Warn, unicode: bool = False) -> WrittenEntry:
    """Write one paper's entry. With `unicode`, write it for biblatex."""

    def warn_of_entry(text: str) -> None:
        warn(f"{paper.key}: {text}")

    work, originals = work_of(paper), paper.source_reference.originals
    latex = Latex(unicode, keeps_scripts=bool(originals or paper.source_reference.retyped))
    kind, preamble = _type(work, unicode), ""
    if original := originals.get("bibtex"):
        kind = original.type if original.stands_for("type") else kind
        original = _made_safe(original, latex, warn_of_entry)
        fields = amended(original, work, FIELDS, partial(_written, paper, work, latex))
        preamble = original.preamble and f"@preamble{{{original.preamble}}}"
    else:
        fields = _generated_fields(paper, work, latex)
    if retyped := dict(paper.source_reference.retyped):
        kind = retyped.pop("@", kind)
        safe = _made_safe(Original(kind, "", tuple(retyped.items())), latex, warn_of_entry)
        fields = [field for field in (dict(fields) | dict(safe.fields)).items() if field[1]]
    if paper.note and not any(NOTE_FIELD.fullmatch(name) for name, _ in fields):
        fields.append(("annote", f"{{{Latex(unicode=True).line(paper.note)}}}"))
    text = f"@{kind}{{{paper.key},\n" + ",\n".join(f"  {tag} = {value}" for tag, value in fields)
    if latex.lost:
        lost = " ".join(list(dict.fromkeys(latex.lost))[:12])
        warn(f"{paper.key}: pdflatex cannot print {lost}, so it is respelt; biblatex keeps it.")
    if not unicode and (kept := own_tex.beyond_pdflatex(fields)):
        warn(f"{paper.key} keeps its own script ({kept}): compile it with XeLaTeX or LuaLaTeX.")
    return WrittenEntry(text.rstrip("\n") + "\n}", preamble)


def _generated_fields(paper: Paper, work: Work, latex: Latex) -> Fields:
    """Return the fields for a paper that was not imported from BibTeX."""
    # If a paper has no title, only its abstract identifies it.
    omitted = ("keyword", "abstract") if paper.source_title else ("keyword",)
    due = (name for name in FIELDS if name in work.stated and name not in omitted)
    fields = dict(field for name in due for field in _written(paper, work, latex, name))
    if not work.names:  # BibTeX then sorts the entry by its "key" field.
        fields["key"] = f"{{{latex.line(paper.key)}}}"
    return list(fields.items())


def _made_safe(original: Original, latex: Latex, warn: Warn) -> Original:
    """Return the user's entry without TeX that could read files, run programs or stop a compile."""
    fields = []
    for tag, value in original.fields:
        if command := own_tex.outside_command(value):
            warn(f"its {tag} has {command}, which is written as text so that TeX cannot run it.")
            value = f"{{{latex.line(plain_line(value.removeprefix('{').removesuffix('}')))}}}"
        fields.append((tag, own_tex.with_signs_escaped(tag, value)))
    if command := own_tex.outside_command(original.preamble):
        warn(f"its @preamble has {command}, and is left out so that TeX cannot run it.")
    return original._replace(fields=tuple(fields), preamble="" if command else original.preamble)


def _type(work: Work, unicode: bool) -> str:
    if work.type == "thesis" and re.search(r"(?i)master|硕士", work.get("genre")):
        return "mastersthesis"
    kind = "article" if work.type in JOURNALS else TYPES.get(work.type, ["misc"])[0]
    return "misc" if kind in BIBLATEX_ONLY and not unicode else kind


def _written(paper: Paper, work: Work, latex: Latex, variable: str) -> Fields:
    value, tag = work.get(variable), FIELDS[variable][0]
    if variable == "issued":
        year, *rest = work.date()
        day = [("day", f"{{{rest[1]}}}")] if rest[1:] else []
        return [("year", f"{{{year}}}"), *(("month", MONTHS[n - 1]) for n in rest[:1]), *day]
    if variable == "eprint":
        return [(tag, f"{{{quote(value)}}}"), ("archiveprefix", "{arXiv}")]
    if variable in ("DOI", "URL"):
        text = quote(value, safe=_URL_CHARACTERS)
    elif variable in work.names:
        text = " and ".join(filter(None, (_name(name, latex) for name in work.names[variable])))
    elif variable == "title":
        # Braces keep every capital, since no rule can tell "Bayesian" from "Better".
        title = latex.markup(paper.source_title[:_LONGEST_FIELD])
        text = title and f"{{{_never_special(title)}}}"
    elif variable == "abstract":
        text = latex.markup(paper.source_abstract[:_LONGEST_FIELD])
    else:
        tag, text = _tag(work, variable), latex.line(value[:_LONGEST_FIELD])
    text = re.sub("-+", "--", text) if variable == "page" else text
    return [(tag, f"{{{text}}}")] if tag and text else []


def _tag(work: Work, variable: str) -> str:
    if variable == "container-title":
        is_part = work.type in ("paper-conference", "chapter")
        return "booktitle" if is_part else "journal" if work.type in JOURNALS else "howpublished"
    if variable == "publisher" and work.type in _PUBLISHERS:
        return _PUBLISHERS[work.type]
    is_implied = (
        (variable == "number" and work.get("number") == f"arXiv:{work.get('eprint')}")
        or (variable == "publisher" and work.get("publisher") == "arXiv" and work.get("eprint"))
        or (variable == "genre" and work.get("genre") in ("PhD thesis", "Master’s thesis"))
    )
    return "" if is_implied else FIELDS[variable][0]


def _never_special(text: str) -> str:
    """Protect a leading command. BibTeX would take its group for one letter, and recase it."""
    return "{}" + text if text.startswith("\\") else text


def _name(name: Name, latex: Latex) -> str:
    if name == OTHERS:
        return "others"
    family, given, suffix = (latex.line(part) for part in name)
    whole = str(name)
    is_awkward = re.search(r"(?i),|\band\b", f"{family} {given}") or whole.strip(" -~") != whole
    if family and (is_awkward or (not given and " " in family) or family == "others"):
        return f"{{{_never_special(latex.line(whole))}}}"
    if suffix or (given and name.is_unspaced):
        return ", ".join(filter(None, (family, suffix, given)))
    # BibTeX takes the last word for the family name, and lower-case words for its particles.
    given = " ".join(f"{{{word}}}" if word[0].islower() else word for word in given.split())
    family = f"{{{family}}}" if " " in family and not family[0].islower() else family
    return f"{given} {family}".strip()
