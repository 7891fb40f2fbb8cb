"""Small PDFs of our own, written by hand or by TeX."""

import subprocess
import textwrap

_FONTS = {"text": "Times-Roman", "bold": "Times-Bold", "italic": "Times-Italic", "code": "Courier"}


def text(x, y, words, size=10, font="text"):
    """`y` is the baseline, from the top of a page of 600 by 800 points."""
    escaped = words.replace("\\", "\\\\").replace("(", "\\(").replace(")", "\\)")
    return f"BT /{font} {size} Tf {x} {800 - y} Td ({escaped}) Tj ET"


def lines(x, y, passage, **looks):
    return [text(x, y + 12 * n, one, **looks) for n, one in enumerate(passage.split("\n"))]


def shape(x, y, width, height, colour="0 0 0"):
    return f"q {colour} rg {x} {800 - y - height} {width} {height} re f Q"


def pdf_of(*pages, page_facts=""):
    """Each page is a list of what `text` and `shape` give."""
    fonts = "".join(
        f"/{name}<</Type/Font/Subtype/Type1/BaseFont/{base}/Encoding/WinAnsiEncoding>>"
        for name, base in _FONTS.items()
    )
    kids = " ".join(f"{3 + 2 * number} 0 R" for number in range(len(pages)))
    objects = ["<</Type/Catalog/Pages 2 0 R>>", f"<</Type/Pages/Kids[{kids}]/Count {len(pages)}>>"]
    for stream in map("\n".join, pages):
        facts = f"/Contents {len(objects) + 2} 0 R/Resources<</Font<<{fonts}>>>>{page_facts}"
        objects += [
            f"<</Type/Page/Parent 2 0 R/MediaBox[0 0 600 800]{facts}>>",
            f"<</Length {len(stream)}>>stream\n{stream}\nendstream",
        ]
    body = "".join(f"{number} 0 obj\n{one}\nendobj\n" for number, one in enumerate(objects, 1))
    return f"%PDF-1.4\n{body}trailer<</Root 1 0 R>>\n%%EOF\n".encode("cp1252")


def one_page_pdf(words):
    return pdf_of([text(50, 100, words, 12)])


def scan(pages=2):
    return pdf_of(*[[shape(0, 0, 600, 800, "1 1 .9"), shape(90, 90, 400, 20)]] * pages)


def kelp_paper():
    """Three pages in two columns, with a paragraph that a figure and a page's end interrupt."""

    def furniture(number):
        return [text(60, 40, "Proceedings of the Shore", 9), text(298, 770, str(number))]

    first = [
        text(140, 100, "Kelp Forests as Graph Benchmarks", 18, "bold"),
        text(200, 130, "Mira Müller, Jo van der Berg", 11),
        text(60, 180, "Abstract", 12, "bold"),
        *lines(60, 200, _ABSTRACT),
        text(60, 280, "1 Introduction", 12, "bold"),
        *lines(60, 300, _LEFT),
        *lines(315, 180, _RIGHT),
    ]
    second = [
        shape(70, 80, 200, 100, "0 .5 .2"),
        text(150, 192, "depth in metres", 7),
        text(60, 210, "Figure 1: A forest from above.", 9),
        *lines(60, 240, _AFTER_FIGURE),
        text(60, 310, "2 Results", 12, "bold"),
        *lines(60, 330, _RESULTS),
        text(315, 90, "Table 1: Otters by bay.", 9),
        *(shape(315, y, 200, 0.5) for y in (98, 114, 144)),
        *(
            text(x, y, cell, 9)
            for y, row in {
                109: ("Bay", "Otters"),
                126: ("North", "12"),
                138: ("South", "7"),
            }.items()
            for x, cell in zip((320, 440), row, strict=True)
        ),
        *lines(315, 180, _AFTER_TABLE),
    ]
    third = [text(60, 90, "References", 12, "bold")]
    for number, (start, end) in enumerate(_REFERENCES):
        third += [text(60, 110 + 30 * number, start), text(70, 122 + 30 * number, end)]
    return pdf_of(*([*furniture(n), *page] for n, page in enumerate((first, second, third), 1)))


_ABSTRACT = """We map kelp forests with underwater drones, and then
release all of them as benchmarks for those who would
learn from graphs. The error falls by a tenth."""
_LEFT = """Kelp grows quickly in cold water. Older maps use a rule-
based count of the fronds, which is slow, and is also extra-
ordinarily hard on the divers who have to do it in every
season of the year, and so we have looked for some other"""
_RIGHT = """way of doing it. Drones never tire of the cold water.
     Each drone follows a line of buoys across the whole
bay, as Figure 1 shows. It takes a picture in each second,
and hands all of them to a boat when it has come back to
the surface, where somebody looks through them for the"""
_AFTER_FIGURE = """otters that have swum into view. They are counted once
by a person, and once more by a program that has never
seen an otter before."""
_RESULTS = """The north bay has more otters than the south, as Ruiz
and Marsh (2021) had thought. Table 1 has the counts for
the bays that we visited, in a spring that was colder than
any other that the people who live there could remember,"""
_AFTER_TABLE = """and that kept the urchins away from the forests for a
month. The kelp was taller for it, and so the drones had
to dive less deeply than they had been built to do, which
saved much of their charge."""
_REFERENCES = [
    ("Eva Ruiz and Oren Marsh. Counting otters in kelp. In", "Shore Letters, 2021."),
    ("Ida Vik. A short history of diving in the cold waters of", "the north. Harbour Press, 1998."),
]


def typeset(folder, body, options="", preamble=""):
    """With pdflatex, twice for its references."""
    source = (
        rf"\documentclass[{options}]{{article}}{preamble}\begin{{document}}{body}\end{{document}}"
    )
    (folder / "a.tex").write_text(source)
    for _ in range(2):
        command = ["pdflatex", "-interaction=batchmode", "a"]
        subprocess.run(command, check=True, capture_output=True, cwd=folder)
    return folder / "a.pdf"


def article(
    title, byline=("Ada Test and Bo Lim",), extra=(), body="", references=(), abstract=None
):
    """In one column. `extra` goes on page 1, `body` on page 2, and the references on page 3."""
    abstract = abstract or (
        f"We study {title.lower()} in this work, and we find that it is\n"
        "simpler than those who came before us had thought it to be."
    )
    first = [text(90, 100, title, 17, "bold"), *extra]
    for number, line in enumerate(byline):
        first += line if isinstance(line, list) else [text(200, 130 + 13 * number, line, 11)]
    first += [text(90, 240, "Abstract", 12, "bold"), *lines(90, 260, abstract)]
    first += [text(90, 320, "1 Introduction", 12, "bold"), *lines(90, 340, _FILLER)]
    last = [text(90, 90, "References", 12, "bold")]
    for number, entry in enumerate(references):
        start, *rest = textwrap.wrap(entry, 70)
        last += [
            text(90, 110 + 45 * number, start),
            *lines(100, 122 + 45 * number, "\n".join(rest)),
        ]
    second = [text(90, 90, "2 Method", 12, "bold"), *lines(90, 110, body or _METHOD)]
    return pdf_of(first, second, *([last] if references else []))


def arxiv_stamp(id):
    return f"BT /text 20 Tf 0 1 -1 0 32 230 Tm (arXiv:{id}v2 [cs.LG] 3 Jan 2024) Tj ET"


def slides(title):
    page = [text(60, 600, title, 24, "bold"), text(60, 650, "Ada Test", 16)]
    return pdf_of(page, page).replace(b"[0 0 600 800]", b"[0 0 600 340]")


def invoice():
    rows = "Summary\nOne lamp, with its shade and a cord of two metres: 40.00\nTotal to pay: 40.00"
    return pdf_of(
        [
            text(60, 90, "Invoice from the Lamp Shop", 20),
            text(60, 120, "Ada Test"),
            *lines(60, 160, rows),
        ]
    )


_METHOD = """We went out each morning for a month, and wrote down all that we
saw there in a book that we have kept."""
_FILLER = """The matter has been looked at by many people over many years, and
yet none of them has said the last word on it, so that we have gone
back to it with new tools and some patience."""


def theory_paper(folder, body, preamble=""):
    """A page of prose round `body`, with amsmath, by TeX."""
    prose = "The tide comes in twice a day, and goes out again as often as it has come in. " * 3
    packages = r"\usepackage{amsmath,amssymb}"
    return typeset(folder, rf"\section{{Tides}} {prose} {body} {prose}", "", packages + preamble)
