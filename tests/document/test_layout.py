"""From a PDF to its blocks."""

import importlib.util
from statistics import mean

import pypdf
import pypdfium2
import pytest
from pypdf.generic import ArrayObject, DictionaryObject, NameObject, StreamObject

from paperreader.document.parsing import parse
from paperreader.spans import Look
from tests.pdfs import kelp_paper, lines, pdf_of, scan, shape, text, typeset
from tests.shared import DATA, SHARED, needs, needs_shared

FILLER = "The tide comes in twice a day, and goes out again as often as it has come in. "


def texts(document, kind):
    return [block.text for block in document.blocks if block.kind == kind]


def test_a_paper_in_two_columns(write):
    document = parse(write("a.pdf", kelp_paper()))
    assert [(block.kind, block.page, block.text[:22]) for block in document.blocks] == [
        ("title", 1, "Kelp Forests as Graph "),
        ("authors", 1, "Mira Müller, Jo van de"),
        ("heading", 1, "Abstract"),
        ("paragraph", 1, "We map kelp forests wi"),
        ("heading", 1, "1 Introduction"),
        ("paragraph", 1, "Kelp grows quickly in "),
        ("paragraph", 1, "Each drone follows a l"),
        ("figure", 2, "depth in metres"),
        ("caption", 2, "Figure 1: A forest fro"),
        ("heading", 2, "2 Results"),
        ("paragraph", 2, "The north bay has more"),
        ("table", 2, "Bay    Otters\nNorth  1"),
        ("caption", 2, "Table 1: Otters by bay"),
        ("heading", 3, "References"),
        ("reference", 3, "Eva Ruiz and Oren Mars"),
        ("reference", 3, "Ida Vik. A short histo"),
    ]
    first, second, figure = document.blocks[5:8]
    assert "a rule-based count" in first.text and "also extraordinarily hard" in first.text
    assert "some other way of doing it" in first.text
    assert second.page_at(second.text.index("for the otters")) == 1
    assert second.page_at(second.text.index("otters that")) == 2
    assert figure.box == pytest.approx((70, 80, 270, 194), abs=2)


@pytest.mark.parametrize(
    ("end", "start", "whole"),
    [
        ("state-of-", "the-art", "state-of-the-art"),
        ("self-", "supervised", "self-supervised"),
        ("tide-", "table", "tide-table"),
        ("Effects-", "Sensitive", "Effects-Sensitive"),
        ("GPT-", "4", "GPT-4"),
        ("pre-", "and post-storm", "pre- and post-storm"),
        ("har-", "bour", "harbour"),
        ("bench-", "marks", "benchmarks"),
        ("sea-", "wall", "seawall"),
        ("https://example.org/", "tides", "https://example.org/tides"),
    ],
)
def test_a_word_at_the_end_of_a_line(write, end, start, whole):
    known = (
        "A tide table on a bench marks the top of a pre wall, or seawall, as any tide-table does,"
    )
    page = lines(60, 100, f"{known}\n{FILLER}So the {end}\n{start} stays as it is written.")
    assert f"So the {whole} stays" in parse(write("a.pdf", pdf_of(page))).blocks[0].text


@pytest.mark.parametrize("is_drawn_first", [True, False])
def test_line_numbers_go(write, is_drawn_first):
    numbers = [text(30, 100 + 12 * n, f"{n + 54:03}", 8, "bold") for n in range(9)]
    body = lines(60, 100, "\n".join([FILLER.strip()[:-1]] * 9))
    mixed = [one for pair in zip(numbers, body, strict=True) for one in pair]
    (block,) = parse(write("a.pdf", pdf_of(numbers + body if is_drawn_first else mixed))).blocks
    assert block.text == " ".join([FILLER.strip()[:-1]] * 9)


def test_a_page_that_is_stored_on_its_side(write):
    sideways = ["0 1 -1 0 800 0 cm", *lines(60, 300, f"{FILLER}It\nis wet.")]
    (block,) = parse(write("a.pdf", pdf_of(sideways, page_facts="/Rotate 90"))).blocks
    assert (block.kind, block.text) == ("paragraph", f"{FILLER}It is wet.")
    assert block.box[:2] == pytest.approx((60, 292), abs=1)


def test_the_outline_names_a_heading_that_has_no_look(write, tmp_path):
    page = [*lines(60, 100, FILLER * 1), text(60, 130, "Neap tides"), *lines(60, 150, FILLER)]
    path = write("a.pdf", pdf_of(page))
    assert texts(parse(path), "heading") == []
    pypdfium2.PdfDocument(path).save(tmp_path / "whole.pdf")
    writer = pypdf.PdfWriter(clone_from=tmp_path / "whole.pdf")
    writer.add_outline_item(title="Neap tides", page_number=0)
    writer.write(path)
    assert texts(parse(path), "heading") == ["Neap tides"]


def test_a_scan_is_its_pages(write):
    document = parse(write("a.pdf", scan()))
    assert [(one.kind, one.label) for one in document.blocks] == [
        ("figure", "Page 1"),
        ("figure", "Page 2"),
    ]
    assert "is a scan" in document.notice
    with_plate = pdf_of(lines(60, 100, FILLER), [], [shape(50, 50, 400, 600)])
    assert "no text on 1 of its pages" in parse(write("b.pdf", with_plate)).notice


def test_a_table_between_two_captions_and_one_with_none(write):
    def table(top, name):
        rows = [text(x, top + 12 * n, f"{name}{n}", 9) for n in (1, 2) for x in (100, 200)]
        return [shape(90, top, 150, 0.5), *rows, shape(90, top + 30, 150, 0.5)]

    page = [
        *table(80, "a"),
        text(90, 130, "Table 1: First."),
        *table(140, "b"),
        text(90, 190, "Table 2: Second."),
    ]
    page += [*lines(60, 230, f"{FILLER}\n" * 4), *table(320, "c")[1:-1]]
    tables = [
        (one.label, one.text)
        for one in parse(write("a.pdf", pdf_of(page))).blocks
        if one.kind == "table"
    ]
    assert tables == [
        ("Table 1", "a1  a1\na2  a2"),
        ("Table 2", "b1  b1\nb2  b2"),
        ("", "c1  c1\nc2  c2"),
    ]


@needs("pdflatex")
@pytest.mark.parametrize("options", ["twocolumn", "onecolumn"])
def test_a_paragraph_is_whole_across_columns_pages_and_floats(tmp_path, options):
    floats = r"\begin{figure}[t]\rule{5cm}{3cm}\caption{Dark.}\end{figure}\footnote{Aside.}"
    body = " ".join(
        f"Sentence {n} concerns extraordinarily complicated circumstances.{floats * (n % 90 == 5)}"
        for n in range(250)
    )
    document = parse(typeset(tmp_path, body, options, r"\pagestyle{myheadings}\markright{Tides}"))
    (paragraph,) = texts(document, "paragraph")
    assert paragraph.translate(str.maketrans("", "", "¹²³")) == body.replace(floats, "")
    assert texts(document, "footnote") == ["¹ Aside.", "² Aside.", "³ Aside."]
    assert texts(document, "caption") == [f"Figure {n}: Dark." for n in (1, 2, 3)]
    assert len(texts(document, "figure")) == 3 and document.pages > 1


@needs("pdflatex")
def test_looks_scripts_accents_formulas_lists_and_references(tmp_path):
    body = rf"""\section{{Waves}} {FILLER * 3} Erd\H{{o}}s and M\"uller find it
    \emph{{very}} \textbf{{wet}}
    if $x_i^2 \leq \frac{{1}}{{n+1}}$ and $\hat{{y}} \neq 0$. {FILLER * 2}
    It is $\frac{{\mathsf{{Depth}}}}{{\mathsf{{Time}}}}$ that counts. So
    \begin{{equation}} h = \sum_{{i=1}}^{{n}} a_i \end{{equation}} holds. {FILLER * 2}
    \subsection{{Kinds}} \begin{{itemize}}\item Spring tides. {FILLER * 2}
    \item Neap tides.\end{{itemize}}
    \begin{{thebibliography}}{{9}}\bibitem{{a}} Ida Vik. {FILLER * 2}\bibitem{{b}} Bo Sample. Mud.
    \end{{thebibliography}}"""
    document = parse(typeset(tmp_path, body))
    levels = [(one.text, one.level) for one in document.blocks if one.level]
    assert levels == [("1 Waves", 1), ("1.1 Kinds", 2), ("References", 1)]
    paragraph = document.blocks[1]
    assert "Erdős and Müller find it very wet if xᵢ² ≤ 1/(n+1) and ŷ ≠ 0." in paragraph.text
    assert "It is Depth/(Time) that counts." in paragraph.text
    looks = {span.text.strip(): span.look for span in paragraph.spans}
    assert (looks["very"], looks["wet"]) == (Look.ITALIC, Look.BOLD)
    assert [one.replace(" ", "") for one in texts(document, "formula")] == ["h=∑ᵢ₌₁ⁿaᵢ(1)"]
    assert [one[2:8] for one in texts(document, "item")] == ["Spring", "Neap t"]
    assert [one[:7] for one in texts(document, "reference")] == ["[1] Ida", "[2] Bo "]


@needs_shared
def test_the_real_papers_meet_the_targets(tmp_path):
    spec = importlib.util.spec_from_file_location("reading", SHARED / "tools/reading.py")
    spec.loader.exec_module(tool := importlib.util.module_from_spec(spec))
    scores = []
    for path in sorted((DATA / "pdfs").glob("*.pdf")):
        tool.write_bare(path, tmp_path / "bare.pdf")
        scores.append(tool.layout_scores(path, parse(tmp_path / "bare.pdf").as_json()["blocks"]))
    targets = {"headings": 0.95, "references": 0.9, "captions": 0.97, "flow": 0.9, "words": 0.99}
    reached = {task: mean(one[task] for one in scores) for task in targets}
    assert all(reached[task] >= least for task, least in targets.items()), reached


@needs("pdflatex")
def test_a_note_in_the_margin_stays_out_of_its_sentence(tmp_path):
    body = rf"{FILLER * 12} The seals\marginpar{{Ask Ida about these}} swim north. {FILLER * 12}"
    document = parse(typeset(tmp_path, body))
    assert "The seals swim north." in texts(document, "paragraph")[0]
    assert texts(document, "footnote") == ["Ask Ida about these"]


def test_a_preprint_servers_banner_is_in_no_block(write):
    words = ["The holder", "of this preprint", "is its author,", "who has", "not sent it", "out."]
    banner = [
        text(500 - 90 * at, y, part, 8) for y in (12, 20, 28) for at, part in enumerate(words)
    ]
    pages = ([*lines(60, 100, f"{FILLER}\n" * 5 + f"{'x' * n} ends."), *banner] for n in (1, 2, 3))
    assert not any("holder" in block.text for block in parse(write("a.pdf", pdf_of(*pages))).blocks)


def test_a_journals_first_page_with_a_side_column_keeps_its_columns_apart(write):
    def column(x, y, word, width, count=6, **looks):
        return lines(x, y, "\n".join([f"the {word} " * width] * count) + "end.", **looks)

    page = [
        text(200, 70, "Letters from the Shore", 18),
        text(200, 95, "journal homepage: www.example.org", 8),
        text(40, 150, "Kelp Forests as Graph Benchmarks", 15),
        text(40, 175, "Mira Müller", 11),
        *lines(40, 230, "Article history:\nReceived in spring\nKeywords:\nkelp forests", size=7),
        text(200, 230, "Abstract", 10, "bold"),
        *column(200, 245, "summary", 6),
        text(40, 370, "1 Introduction", 12, "bold"),
        *column(40, 390, "lefts", 6, 12),
        *column(310, 370, "right", 6, 12),
    ]
    document = parse(write("a.pdf", pdf_of(page)))
    words = [set(paragraph.split()) - {"the", "end."} for paragraph in texts(document, "paragraph")]
    assert [word for its in words for word in sorted(its)] == ["summary", "lefts", "right"]
    assert texts(document, "title") == ["Kelp Forests as Graph Benchmarks"]
    assert "Keywords: kelp forests" in " ".join(texts(document, "footnote"))


def test_a_wide_abstract_in_its_own_type_does_not_run_into_the_columns(write):
    wide = "\n".join([(FILLER * 2)[:98]] * 2 + [(FILLER * 2)[:97] + "."])
    narrow = "\n".join(["Kelp grows in the cold water of the bay, where it is the"] * 8)
    page = [*lines(60, 100, wide, font="bold"), *lines(60, 150, narrow), *lines(310, 150, narrow)]
    assert texts(parse(write("a.pdf", pdf_of(page))), "paragraph")[-1].startswith("Kelp grows")


@pytest.mark.parametrize(
    "table",
    [
        "5 beginbfchar <1C5F> <662F> <0430> <4E00> endbfchar",
        "1 beginbfrange <0430> <5000> <4E00> endbfrange",
    ],
    ids=["a wrong count", "a wide range"],
)
def test_a_chinese_font_is_read_though_its_table_has_a_slip(tmp_path, table):
    def dictionary(**entries):
        named = (NameObject(f"/{item}") if type(item) is str else item for item in entries.values())
        return DictionaryObject(zip((NameObject(f"/{key}") for key in entries), named, strict=True))

    writer = pypdf.PdfWriter()
    content, unicode = StreamObject(), StreamObject()
    content.set_data(b"BT /F 12 Tf 50 500 Td <1C5F04301C5F0430> Tj ET")
    unicode.set_data(f"begincmap {table} endcmap".encode())
    glyphs = dictionary(Subtype="CIDFontType2", BaseFont="SimSun")
    font = dictionary(
        Type="Font", Subtype="Type0", BaseFont="SimSun", Encoding="Identity-H",
        DescendantFonts=ArrayObject([glyphs]), ToUnicode=writer._add_object(unicode),
    )  # fmt: skip
    resources = dictionary(Font=dictionary(F=writer._add_object(font)))
    writer.add_blank_page(600, 800).update(
        dictionary(Resources=resources, Contents=writer._add_object(content))
    )
    writer.write(tmp_path / "a.pdf")
    assert parse(tmp_path / "a.pdf").blocks[0].text == "是一是一"


@needs("pdflatex")
@pytest.mark.parametrize(
    "listed",
    [
        r"""\section*{References}\parindent=0pt\everypar{\hangindent=2em}
        \textbf{Vik I, Lim B. 2016.}\\ Herons of the marsh.\par \textbf{Lim B. 2018.} Tides, and
        how to wait for them with a boat that has neither a keel nor an anchor of any kind.""",
        r"\small $^{1}$I. Vik, Notes \textbf{7}, 3 (2016).\par $^{2}$B. Lim, Tides 2, 4 (2018).",
        r"[1] I. Vik, Notes \textbf{7}, 3 (2016).\par [2] B. Lim, Tides 2, 4 (2018).",
    ],
    ids=["in bold", "raised, with no heading", "with no heading"],
)
def test_references_in_other_shapes(tmp_path, listed):
    document = parse(typeset(tmp_path, rf"\section{{Marsh}} {FILLER * 12}\par\bigskip {listed}"))
    first, second = texts(document, "reference")
    assert "Vik" in first and "2016" in first and "2018" in second
