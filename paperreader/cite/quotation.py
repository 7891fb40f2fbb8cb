"""A highlight as a quotation, with its citation and page."""

from paperreader.cite import styles
from paperreader.cite.citation import Citation, gaps
from paperreader.cite.latex import Latex
from paperreader.cite.markdown import inert
from paperreader.domain.highlights import Highlight
from paperreader.domain.paper import Paper, published_pages, work_of
from paperreader.system.errors import PaperReaderError
from paperreader.text.names import OTHERS

_WITHIN_QUOTES = str.maketrans("“”", "‘’")


def quotation(paper: Paper, highlight: Highlight, name: str) -> Citation:
    if not highlight.text:
        raise PaperReaderError("This is a comment on a page, with no words to quote.")
    name, style = name.lower(), styles.style_named(name)
    text, page, warnings = (
        highlight.text.translate(_WITHIN_QUOTES),
        highlight.cited_page,
        gaps(paper),
    )
    warnings += [f"These words are {highlight.trouble}."] if highlight.trouble else []
    warnings += _doubt_of_page(paper, page)
    if name in ("latex", "bibtex", "biblatex"):
        quoted = _in_latex(text, page, paper.key, warnings)
    elif name == "markdown":
        source = styles.write([paper], style).text.removesuffix(".")
        quoted = (
            f"> {inert(highlight.text)}\n>\n> — {source}{f', p. {inert(page)}' if page else ''}"
        )
    elif style.csl_file:
        from paperreader.cite.prose.csl_file import in_text

        quoted = f"“{text}” {in_text(paper, page, style.csl_file)}"
    elif name in ("ieee", "acm", "gb7714"):  # a number means nothing without its entry
        cited = f"[1]{page or ''}" if name == "gb7714" else f" [1{f', p. {page}' if page else ''}]"
        quoted = f"“{text}”{cited}\n\n{styles.write([paper], style).text}"
    else:
        quoted = f"“{text}” ({_by_author(paper, page, name)})"
    return Citation(quoted, tuple(warnings))


def _doubt_of_page(paper: Paper, page: str) -> list[str]:
    """The PDF may be a preprint, whose pages are not those of the paper that is cited."""
    published = published_pages(paper)
    if published and page.isdecimal() and int(page[:9]) not in published:
        first, last = published[0], published[-1]
        return [
            f"Check the page: your PDF has it on p. {page}, and the paper is pp. {first}–{last}."
        ]
    return []


def _in_latex(text: str, page: str, key: str, warnings: list[str]) -> str:
    latex = Latex(unicode=False)
    words = latex.line(text)
    # A quote beside ours would join it as a ligature.
    words = ("{}" if words[:1] == "`" else "") + words + ("{}" if words[-1:] == "'" else "")
    if latex.lost:
        warnings.append(f"Respelt, since LaTeX cannot print them: {' '.join(latex.lost[:8])}")
    return f"``{words}''~\\cite{f'[p.~{latex.line(page)}]' if page else ''}{{{key}}}"


def _by_author(paper: Paper, page: str, name: str) -> str:
    """As APA has it, unless the style is MLA or Chicago."""
    work = work_of(paper)
    people = work.names.get("author") or work.names.get("editor") or ()
    if len(people) > 2 or OTHERS in people:
        who = f"{people[0].family} et al."
    else:
        who = (" and " if name in ("mla", "chicago") else " & ").join(one.family for one in people)
    who, year = who or f"“{work.get('title') or 'Untitled'}”", work.get("issued")[:4] or "n.d."
    if name == "mla":
        return f"{who} {page or ''}".strip()
    if name == "chicago":
        return f"{who} {year}{f', {page}' if page else ''}"
    return f"{who}, {year}{f', p. {page}' if page else ''}"
