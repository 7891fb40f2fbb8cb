"""A highlight as a quotation, with its citation and page."""

from paperreader.cite import styles
from paperreader.cite.citation import CitationText, gaps
from paperreader.cite.latex import Latex, tidied
from paperreader.cite.markdown import inert, with_maths
from paperreader.domain.highlights import Highlight
from paperreader.domain.paper import Paper, published_pages, work_of
from paperreader.domain.passage import Maths
from paperreader.maths.in_text import rewritten
from paperreader.maths.line import UNSURE_MARK
from paperreader.maths.tex import checked
from paperreader.system.errors import PaperReaderError
from paperreader.text.names import OTHERS

UNSURE_WARNING = f"A formula with {UNSURE_MARK} may be misread: compare it with the page."
_WITHIN_QUOTES = str.maketrans("“”", "‘’")


def quotation(paper: Paper, highlight: Highlight, name: str) -> CitationText:
    """Quote a highlight in the citation style called `name`."""
    if not highlight.text:
        raise PaperReaderError("This is a comment on a page, with no words to quote.")
    name, style = name.lower(), styles.style_named(name)
    source, page = highlight.source.translate(_WITHIN_QUOTES), highlight.cited_page
    text = rewritten(source)
    warnings = gaps(paper)
    warnings += [f"These words are {highlight.trouble}."] if highlight.trouble else []
    warnings += [UNSURE_WARNING] if f"${UNSURE_MARK}" in highlight.with_maths else []
    warnings += _page_warnings(paper, page)
    if name in ("latex", "bibtex", "biblatex"):
        quoted = _in_latex(source, page, paper.key, warnings)
    elif name == "markdown":
        cited = styles.write([paper], style).text.removesuffix(".")
        cited += f", p. {inert(page)}" if page else ""
        quoted = f"> {with_maths(highlight.source, inert)}\n>\n> — {cited}"
    elif style.in_text:
        quoted = f"“{text}” {style.in_text(paper, page)}"
    elif name in ("ieee", "acm", "gb7714"):  # A number means nothing without its entry.
        cited = f"[1]{page or ''}" if name == "gb7714" else f" [1{f', p. {page}' if page else ''}]"
        quoted = f"“{text}”{cited}\n\n{styles.write([paper], style).text}"
    else:
        quoted = f"“{text}” ({_by_author(paper, page, name)})"
    return CitationText(quoted, tuple(warnings))


def formula_text(maths: Maths) -> CitationText:
    """Return a formula's LaTeX. One that is unsure has a mark, which shows when it is typeset."""
    if maths.is_sure:
        return CitationText(checked(maths.tex))
    return CitationText(f"{checked(maths.tex)} \\quad \\text{{{UNSURE_MARK}}}", (UNSURE_WARNING,))


def _page_warnings(paper: Paper, page: str) -> list[str]:
    """Warn if the page is outside the published range, as it may be when the PDF is a preprint."""
    published = published_pages(paper)
    if published and page.isdecimal() and int(page[:9]) not in published:
        pages = f"{published[0]}–{published[-1]}"
        return [f"Check the page: your PDF has it on p. {page}, and the paper is pp. {pages}."]
    return []


def _in_latex(source: str, page: str, key: str, warnings: list[str]) -> str:
    latex = Latex(unicode=False)
    words = tidied(rewritten(source, latex.text))
    # A quote beside ours would join it as a ligature.
    words = ("{}" if words[:1] == "`" else "") + words + ("{}" if words[-1:] == "'" else "")
    if latex.lost:
        warnings.append(f"Respelt, since LaTeX cannot print them: {' '.join(latex.lost[:8])}")
    return f"``{words}''~\\cite{f'[p.~{latex.line(page)}]' if page else ''}{{{key}}}"


def _by_author(paper: Paper, page: str, name: str) -> str:
    """Return an author-date citation. It follows APA, unless the style is MLA or Chicago."""
    work = work_of(paper)
    people = work.names.get("author") or work.names.get("editor") or ()
    if len(people) > 2 or OTHERS in people:
        who = f"{people[0].family} et al."
    else:
        separator = " and " if name in ("mla", "chicago") else " & "
        who = separator.join(person.family for person in people)
    who, year = who or f"“{work.get('title') or 'Untitled'}”", work.get("issued")[:4] or "n.d."
    if name == "mla":
        return f"{who} {page or ''}".strip()
    if name == "chicago":
        return f"{who} {year}{f', {page}' if page else ''}"
    return f"{who}, {year}{f', p. {page}' if page else ''}"
