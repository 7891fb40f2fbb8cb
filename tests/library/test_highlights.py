"""Highlights: making them, finding their place again, and what becomes of them as marks."""

import json
import random
import shutil
import subprocess
from dataclasses import replace

import pypdfium2
import pytest

from paperreader import Library
from paperreader.cite.quotation import quotation
from paperreader.domain.anchors import Anchors
from paperreader.domain.document import Block, Box, Document, Spot
from paperreader.domain.highlights import GONE, REWORDED, Highlight
from paperreader.domain.marks import MarkChange, Marks
from paperreader.domain.paper import Paper
from paperreader.library.pdfs.pdf_reader import PdfReader
from paperreader.spans import Span
from paperreader.text.folding import letters
from paperreader.text.sentences import sentences
from tests.conftest import FUZZ
from tests.pdfs import article, lines, pdf_of, text
from tests.shared import DATA, needs, needs_shared
from tests.soup import MARKUP_PIECES

KEY = "muller2026kelp"
OTTERS = "The north bay has more otters than the south"


def listed(shell, *query):
    found = json.loads(shell("highlight", "list", *query, "--json").stdout)
    return [(one["text"], one["page"], one["comment"]) for one in found]


def with_cover(source, target):
    """Copying pages leaves the outline and the links' names behind."""
    copy = pypdfium2.PdfDocument(pdf_of([text(90, 300, "Downloaded from the Harbour Library")]))
    copy.import_pages(pypdfium2.PdfDocument(source.read_bytes()))
    copy.save(target)


def test_a_quote_is_found_however_its_lines_were_broken(kelp, shell):
    shell("highlight", "add", KEY, "rule-based count", "--comment", "Slow!")
    shell("highlight", "add", KEY, "also extraordinarily\nhard")
    shell("highlight", "add", KEY, "looks through them for the otters that have swum")
    shell("highlight", "add", KEY, OTTERS.lower())
    shell("highlight", "add", KEY, "Error falls by 12% when k ≥ 2.")
    shell("highlight", "add", KEY, "rule-based count")
    assert listed(shell) == [
        ("Error falls by 12% when k ≥ 2.", None, None),
        ("rule-based count", 1, "Slow!"),
        ("also extraordinarily hard", 1, None),
        ("looks through them for the otters that have swum", 1, None),
        (OTTERS, 2, None),
    ]
    assert listed(shell, "sourdough") == []
    assert "Slow!" in shell("highlight", "remove", KEY, "rule-based").output
    assert len(listed(shell, "has:highlight")) == 4
    with Library.open(kelp.parents[1]) as library:
        assert library.highlights(KEY)[-1].section == "2 Results"


@pytest.mark.parametrize("quote", ["Otters rule the world", "orth ba", "", "…", "kelp " * 2000])
def test_words_that_the_paper_lacks_are_refused(kelp, shell, quote):
    shell("highlight", "add", KEY, quote, code=1)
    shell("highlight", "remove", KEY, quote, code=1)
    assert listed(shell) == []


def test_a_highlight_follows_its_words_into_a_new_pdf_or_says_that_they_are_gone(kelp, shell):
    shell("highlight", "add", KEY, OTTERS, "--comment", "Why?")
    with_cover(kelp, kelp)
    assert listed(shell) == [(OTTERS, 3, "Why?")]
    kelp.write_bytes(article("Kelp Forests as Graph Benchmarks"))
    assert listed(shell) == [(OTTERS, 2, "Why?")]
    assert GONE in shell("highlight", "list").stdout
    kelp.unlink()
    assert listed(shell) == [(OTTERS, 2, "Why?")]


def anchors_of(*paragraphs):
    box = Box(0, 0, 0, 0)
    blocks = (Block("paragraph", (Span(one),), n, box) for n, one in enumerate(paragraphs, 1))
    return Anchors(Document(len(paragraphs), tuple(blocks)))


def test_context_tells_equal_words_apart_and_a_rewording_is_said():
    first, second = "Seals came at dawn. It was cold.", "Gulls left at dusk. It was cold."
    old = anchors_of(first, second, "We counted ninety otters in the northern bay. Then we left.")
    cold, counted = old.between(Spot(1, 20), Spot(1, 32)), old.between(Spot(2), Spot(2, 45))
    new = anchors_of(
        "A preface.", second, first, "We counted eighty otters in the northern bay. Then we left."
    )
    assert new.find(cold).stretches == ((1, 20, 32),)
    assert (new.find(counted).highlight.page, new.find(counted).highlight.trouble) == (4, REWORDED)
    assert anchors_of("Far away it was cold too.").find(cold).highlight.trouble == GONE


def random_highlights(anchors, chance, count):
    """Sentences, runs of them, and a few words of one."""
    kinds = ("paragraph", "item", "caption", "footnote")
    places = [
        (Spot(number, start), Spot(number, end))
        for number, block in enumerate(anchors.blocks)
        for start, end in (sentences(block.text) if block.kind in kinds else ())
        if len(letters(block.text[start:end])) > 3
    ]
    for at in chance.sample(range(len(places) - 1), count):
        start, end = places[at]
        words = anchors.blocks[start.block].text[: end.offset]
        gaps = [n for n in range(start.offset, end.offset) if words[n] == " "]
        if (kind := chance.random()) < 0.2:
            end = places[at + 1][1]
        elif kind < 0.4 and gaps[8:]:
            first = chance.randrange(len(gaps) - 4)
            start, end = Spot(end.block, gaps[first] + 1), Spot(end.block, gaps[first + 4])
        if letters(words[start.offset :]):
            yield anchors.between(start, end), anchors.stretches_between(start, end)[0]


def anchors_in(path, cache):
    reader = PdfReader(path, cache)
    try:
        return Anchors(reader.whole())
    finally:
        reader.close()


@needs_shared
def test_highlights_in_real_papers_find_their_places_again(tmp_path):
    chance, total, again, moved = random.Random(FUZZ), 0, 0, 0
    for path in sorted((DATA / "pdfs").glob("*.pdf"))[:: 1 if FUZZ > 1 else 5]:
        made = list(random_highlights(anchors_in(path, tmp_path / "first"), chance, 10))
        with_cover(path, tmp_path / "copy.pdf")
        same, copy = (anchors_in(one, tmp_path / "later") for one in (path, tmp_path / "copy.pdf"))
        for one, place in made:
            found, in_copy = same.find(one), copy.find(one).highlight
            total += 1
            again += found.highlight == one and found.stretches[0].block == place.block
            moved += (in_copy.page, in_copy.trouble) == (one.page + 1, "")
    print(f"{total} highlights: {again} found again, {moved} in the copy")
    assert again == total > 40 and moved >= 0.98 * total


def test_they_are_searched_exported_and_backed_up(kelp, shell, home, tmp_path):
    shell("highlight", "add", KEY, OTTERS, "--comment", "Ask <b>Zebedee</b>")
    shell("note", KEY, "A private thought")
    for query in ("zebedee", "north bay", "has:highlight", "note:zebedee"):
        assert "Kelp000001" in shell("search", query).stdout
    for name in ("html", "brief", "json"):
        whole = shell("export", "has:highlight", "--format", name, "--notes").stdout
        assert OTTERS in whole and "Zebedee" in whole and (name == "json" or "<b>" not in whole)
    for name in ("html", "brief", "json", "csv", "markdown", "bibtex", "ris", "csl-json"):
        bare = shell("export", "has:highlight", "--format", name, "--no-notes").stdout
        assert "Kelp Forests" in bare.replace("{", "").replace("}", "")
        assert not any(words in bare for words in (OTTERS, "Zebedee", "private"))
    shell("export", "has:highlight", "-o", "ours.json")
    shell("backup", "backup.json")
    for command in (("restore", "backup.json"), ("import", "ours.json")):
        shutil.rmtree(home)
        shell(*command)
        shell(*command)
        assert listed(shell) == [(OTTERS, 2, "Ask <b>Zebedee</b>")]


@pytest.mark.parametrize("name", ["html", "brief"])
def test_a_handout_of_one_tag_shows_no_other(stocked, shell, name):
    shell("tag", "add", "group rivals", KEY)
    handout = shell("export", "tag:group", "--format", name).stdout
    assert "group" in handout and "rivals" not in handout
    assert "rivals" in shell("export", "has:tag", "--format", name, "--notes").stdout


def test_merging_and_undoing_lose_no_comment():
    one, other = Highlight("a", "Kelp grows.", 1, "mine"), Highlight("b", "Otters eat.", 2)
    ours = Marks(highlights=(one,))
    joined = ours.joined_with(Marks(highlights=(one._replace(comment="theirs"), other)))
    assert [own.comment for own in joined.highlights] == ["mine\n\ntheirs", ""]
    adding = MarkChange(ours, ours.with_highlights([other]))
    assert adding.reverted(adding.after) == ours
    commented = adding.after.with_comment(other, "since")
    assert adding.reverted(commented) == commented
    assert MarkChange(ours, Marks()).reverted(Marks()) == ours


def annotation(kind, y, comment="", right=400):
    """Over the line whose baseline is `y` from the top."""
    top, bottom = 800 - y + 9, 800 - y - 3
    quad = f"/QuadPoints[88 {top} {right} {top} 88 {bottom} {right} {bottom}]"
    box = f"/Rect[88 {bottom} {right} {top}]/Contents({comment})"
    return f"<</Type/Annot/Subtype/{kind}{box}{'' if kind == 'Text' else quad}>>"


def annotated(*annotations):
    body = (
        "Seals come to the rocks at dawn.\nGulls follow them from the harbour.\nNobody knows why."
    )
    page = [text(90, 100, "Seals and Gulls", 17, "bold"), *lines(90, 200, body)]
    return pdf_of(page, page_facts=f"/Annots[{' '.join(annotations)}]")


def test_what_a_viewer_wrote_into_a_pdf_comes_with_it_once(stocked, shell, write):
    seals, nobody = "Seals come to the rocks at dawn.", "Nobody knows why."
    marks = [annotation("Highlight", 200, "Always?"), annotation("Text", 224, "Find out", 100)]
    path = write("seals.pdf", before := annotated(*marks, annotation("Link", 212)))
    for _ in range(2):
        shell("attach", KEY, path)
        assert listed(shell) == [(seals, 1, "Always?"), (nobody, 1, "Find out")]
    assert path.read_bytes() == before
    shell("highlight", "remove", KEY, nobody)
    write("seals.pdf", annotated(*marks, annotation("Underline", 212)))
    shell("attach", KEY, path)
    assert [one[0] for one in listed(shell)] == [seals, "Gulls follow them from the harbour."]


def test_a_comment_that_was_rewritten_in_the_viewer_replaces_the_old_one(stocked, shell, write):
    for comment in ("True of seals", "Not true of seals"):
        shell("attach", KEY, write("seals.pdf", annotated(annotation("Highlight", 200, comment))))
    assert listed(shell)[0][2] == "Not true of seals"
    shell("imports", "--undo", "last")
    assert listed(shell)[0][2] == "True of seals"
    shell("attach", KEY, write("idas.pdf", annotated(annotation("Highlight", 200, "Ida's"))))
    assert listed(shell)[0][2] == "True of seals\n\nIda's"


def test_lines_that_were_marked_upwards_and_a_comment_on_a_cloud(stocked, shell, write):
    quads = " ".join(f"88 {y + 9} 400 {y + 9} 88 {y - 3} 400 {y - 3}" for y in (588, 600))
    upwards = f"<</Type/Annot/Subtype/Highlight/Rect[88 585 400 609]/QuadPoints[{quads}]>>"
    shell("attach", KEY, write("a.pdf", annotated(upwards, annotation("Polygon", 224, "Why?"))))
    assert listed(shell) == [
        ("Seals come to the rocks at dawn. Gulls follow them from the harbour.", 1, None),
        ("Nobody knows why.", 1, "Why?"),
    ]


def test_an_imported_pdfs_highlights_go_when_it_is_taken_back(stocked, shell, write):
    facts = f"/Annots[{annotation('Highlight', 110)}]".encode()
    pdf = article("Counting Seals from a Kite").replace(
        b"/Contents 6 0 R", b"/Contents 6 0 R" + facts
    )
    assert "1 highlight" in shell("import", write("seals.pdf", pdf)).output
    assert "highlight" not in shell("import", "seals.pdf").output
    ((words, page, _),) = listed(shell)
    assert words.startswith("We went out each morning") and page == 2
    shell("imports", "--undo", "last")
    shell("imports", "--undo", "last")
    assert listed(shell) == []


@pytest.mark.parametrize(
    ("style", "quoted"),
    [
        ("latex", r"``Half (50\%) said `no' today.''~\cite[p.~5]{muller2026kelp}"),
        ("apa", "“Half (50%) said ‘no’ today.” (Müller & van der Berg, 2026, p. 5)"),
        ("mla", "“Half (50%) said ‘no’ today.” (Müller and van der Berg 5)"),
        ("chicago", "“Half (50%) said ‘no’ today.” (Müller and van der Berg 2026, 5)"),
        ("ieee", "“Half (50%) said ‘no’ today.” [1, p. 5]"),
        ("markdown", "> Half (50%) said “no” today."),
    ],
)
def test_a_quotation_has_its_page(workspace, style, quoted):
    highlight = Highlight("a", "Half (50%) said “no” today.", 5)
    (row,) = workspace.views.rows_of([KEY])
    assert workspace.writing.citations.quote(row, highlight, style).text.splitlines()[0] == quoted
    in_abstract = workspace.writing.citations.quote(row, highlight._replace(page=None), style).text
    assert "p. 5" not in in_abstract and "None" not in in_abstract


@needs("pdflatex")
def test_a_quotation_compiles_whatever_it_holds(tmp_path):
    chance, pieces = random.Random(0), [*MARKUP_PIECES, *"∑≤ℝ²ᵢ→“”‘’ß×−…|", r"\par", "word"]
    paper = replace(Paper("id"), key="key")
    texts = ("".join(chance.choices(pieces, k=chance.randint(1, 30))) for _ in range(400 * FUZZ))
    quotes = (quotation(paper, Highlight("a", one, 5), "latex").text for one in texts)
    body = "\n\n".join(quotes)
    (tmp_path / "a.tex").write_text(
        rf"\documentclass{{article}}\begin{{document}}{body}\end{{document}}"
    )
    command = ["pdflatex", "-no-shell-escape", "-interaction=nonstopmode", "-halt-on-error", "a"]
    done = subprocess.run(command, capture_output=True, text=True, errors="replace")
    assert done.returncode == 0, done.stdout[-1500:]
