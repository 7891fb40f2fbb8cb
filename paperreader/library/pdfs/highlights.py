"""Highlights against today's PDF and abstract: where they are, and new ones from a quote."""

from collections.abc import Iterable
from contextlib import closing, suppress
from dataclasses import replace
from pathlib import Path

from paperreader.domain.anchors import LONGEST, Anchors
from paperreader.domain.document import Annotation, Spot
from paperreader.domain.highlights import Highlight, in_order, name_for
from paperreader.domain.paper import Paper, published_pages
from paperreader.library.pdfs.pdf_reader import PdfReader
from paperreader.system.errors import PaperReaderError
from paperreader.text.folding import letters
from paperreader.text.sentences import sentences

_PLACE = ("page", "page_label", "section", "offset", "trouble", "with_maths")


def placed(paper: Paper, cache: Path) -> Paper:
    """Return the paper with each highlight's page and section as they are in today's text."""
    in_abstract = [highlight for highlight in paper.highlights if not highlight.page]
    in_pdf = [highlight for highlight in paper.highlights if highlight.page]
    if in_abstract:
        anchors = Anchors.of_abstract(paper.abstract)
        in_abstract = [anchors.find(highlight).highlight for highlight in in_abstract]
    if in_pdf and paper.pdf_path:
        with suppress(PaperReaderError), closing(PdfReader(Path(paper.pdf_path), cache)) as pdf:
            in_pdf = _placed_in(pdf, paper, in_pdf)
    return replace(paper, marks=replace(paper.marks, highlights=in_order(in_abstract + in_pdf)))


def _placed_in(pdf: PdfReader, paper: Paper, highlights: list[Highlight]) -> list[Highlight]:
    """Find highlights in a PDF.

    The result is only cached, since another machine's PDF may differ.
    """
    known = pdf.load(".places")
    places, page_count = known.get("all", {}), known.get("pages", 0)
    if due := [highlight for highlight in highlights if highlight.name not in places]:
        document = pdf.whole()
        anchors, page_count = Anchors(document), document.pages
        for found in (anchors.find(highlight).highlight for highlight in due):
            places[found.name] = {name: getattr(found, name) for name in _PLACE}
        pdf.save(".places", all=places, pages=page_count)
    return [
        _on_published_page(highlight._replace(**places[highlight.name]), paper, page_count)
        for highlight in highlights
    ]


def _on_published_page(highlight: Highlight, paper: Paper, page_count: int) -> Highlight:
    """A file that counts from 1, and is as long as the entry's `pages`, has those pages."""
    published = published_pages(paper)
    if (
        highlight.page
        and len(published) == page_count
        and highlight.cited_page == str(highlight.page)
    ):
        return highlight._replace(page_label=str(published.start + highlight.page - 1))
    return highlight


def quoted(paper: Paper, quote: str, cache: Path) -> list[Highlight]:
    """Return a new highlight for each place with these words: in the PDF, or else the abstract."""
    if len(quote) > LONGEST:
        raise PaperReaderError(f"A highlight may have {LONGEST:,} characters at most.")
    found, lack = [], f"Its PDF is not here: `paperreader pdf {paper.key}` downloads it."
    if paper.pdf_path:
        try:
            with closing(PdfReader(Path(paper.pdf_path), cache)) as pdf:
                document = pdf.whole()
            found, lack = Anchors(document).quoted(quote), "Nor does its PDF."
            found = [_on_published_page(new, paper, document.pages) for new in found]
        except PaperReaderError as error:
            lack = str(error)
    if found := found or Anchors.of_abstract(paper.abstract).quoted(quote):
        return found
    raise PaperReaderError(f"The abstract of {paper.key} does not have those words. {lack}")


def with_words(highlights: Iterable[Highlight], quote: str) -> list[Highlight]:
    """Return the highlights that are this quote, or else those that contain it."""
    wanted, texts = (
        letters(quote),
        [(highlight, letters(highlight.text or highlight.comment)) for highlight in highlights],
    )
    same = [highlight for highlight, words in texts if words == wanted]
    return same or [highlight for highlight, words in texts if wanted and wanted in words]


def written_into(pdf: PdfReader) -> tuple[Highlight, ...]:
    """Return the highlights and notes that another viewer has written into a PDF."""
    if not (annotations := pdf.annotations()):
        return ()
    anchors = Anchors(pdf.whole())
    return tuple(
        _adopted(annotation, anchors)
        for annotation in annotations
        if annotation.text or annotation.comment
    )


def _adopted(annotation: Annotation, anchors: Anchors) -> Highlight:
    page, text, comment, before, after, is_beside = annotation
    text = text[:LONGEST] if letters(text) else ""
    name = name_for(text or comment, 0 if text else page)
    adopted = Highlight(name, text, page, comment, before, after)
    stretches = anchors.find(adopted).stretches
    with suppress(PaperReaderError):  # it is too long, and stays as the page has it
        if stretches and is_beside:
            number, at, _ = stretches[0]
            start, end = next(
                sentence for sentence in sentences(anchors.blocks[number].text) if at < sentence[1]
            )
            adopted = anchors.between(Spot(number, start), Spot(number, end))
        elif stretches:
            adopted = anchors.spanning(stretches)
    return adopted._replace(comment=comment)
