"""A PDF is known by its content, and its pages by the numbers that are printed on them."""

import json
from pathlib import Path

import pytest

from tests.pdfs import article, lines, pdf_of, slides, text

HERONS, OTTERS = "Counting Herons from a Moving Boat", "Counting Otters from a Moving Boat"
OF_HERONS, OF_OTTERS = "Each heron stood on one leg in the reeds.", "Otters swam past us all day."


def shown(shell, title):
    return json.loads(shell("search", f'title:"{title}"', "--json").stdout)[0]


@pytest.mark.parametrize("command", ["import", "attach"])
def test_a_file_that_now_holds_another_paper_is_not_credited_to_the_first(shell, write, command):
    path = write("main.pdf", article(HERONS, body=OF_HERONS))
    if command == "attach":
        shell("import", write("a.json", [{"title": HERONS, "authors": ["Ada Test"]}]))
    shell(*(["attach", shown(shell, HERONS)["id"]] if command == "attach" else ["import"]), path)
    id = shown(shell, HERONS)["id"]
    assert id in shell("search", "text:reeds").stdout
    write("main.pdf", article(OTTERS, body=OF_OTTERS, references=["Ida Vik. Diving. 1998."]))
    for step in (("read", id), ("references", id)):
        assert "now holds another document" in shell(*step, code=1).stderr
    shell("highlight", "add", id, OF_OTTERS, code=1)
    assert not shell("search", "text:swam").stdout and shown(shell, HERONS)["pdf_path"] is None
    assert "1 added" in shell("import", path).stdout
    assert shown(shell, OTTERS)["pdf_path"] == str(path) and not shown(shell, HERONS)["pdf_path"]


@pytest.mark.parametrize(
    "revised",
    [
        article(HERONS, body=OF_OTTERS),
        article(f"{HERONS}: A Field Study", ["Ada Test, Bo Lim and Ida Vik"], body=OF_OTTERS),
        article("Who Wades Here?", body=OF_OTTERS, abstract="We count the birds. " * 4),
    ],
)
def test_a_new_version_of_the_same_paper_goes_on_working(shell, write, revised):
    shell("import", write("main.pdf", article(HERONS, abstract="We count the birds. " * 4)))
    id = shown(shell, HERONS)["id"]
    write("main.pdf", revised)
    assert OF_OTTERS in shell("read", id).stdout and id in shell("search", "text:swam").stdout


def test_attached_slides_stay_after_a_viewer_has_saved_them(stocked, shell, write):
    shell("attach", "Kelp000001", path := write("talk.pdf", slides("A Talk")))
    shell("read", "Kelp000001")
    write("talk.pdf", path.read_bytes() + b"% saved again\n%%EOF\n")
    assert "A Talk" in shell("read", "Kelp000001").stdout
    write("talk.pdf", slides("Another Lecture"))
    shell("read", "Kelp000001", code=1)


def printed(*margins):
    """A page for each list of what stands in its margins. The second has the words to quote."""
    bodies = [f"This is page {word} of the article, and it says little." for word in "ABCD"]
    bodies[1] = OF_HERONS
    return pdf_of(
        *([*own, *lines(90, 200, body)] for own, body in zip(margins, bodies, strict=False))
    )


def foot(number):
    return [text(298, 770, str(number))]


def head(number):
    return [text(60, 40, f"Shore Letters 12 (2021) {number}", 9)]


def labelled(pdf, labels):
    return pdf.replace(b"/Type/Catalog", b"/Type/Catalog/PageLabels<</Nums[%s]>>" % labels)


@pytest.mark.parametrize(
    ("pdf", "pages", "label"),
    [
        (printed(foot(211), foot(212)), "", "212"),
        (printed([], foot(212)), "", "212"),
        (printed(head(211), head(212), head(213)), "", "212"),
        (printed(foot(211), [], foot(213)), "", "212"),
        (labelled(printed([], []), b"0<</S/D/St 211>>"), "", "212"),
        (labelled(printed([], [], []), b"0<</S/r>>2<</S/D>>"), "", "ii"),
        (labelled(printed(foot(211), foot(212)), b"0<</S/D>>"), "", "212"),
        (printed([], []), "211--212", "212"),
        (printed(foot(1), foot(2)), "211--212", "212"),
        (printed(foot(1), foot(2)), "211--230", "2"),
        (printed([], []), "", None),
    ],
)
def test_a_quotation_cites_the_printed_page(library, shell, write, pdf, pages, label):
    entry = "title = {Herons}, author = {Ada Test}, journal = {Shore Letters}, year = 2021"
    shell("import", write("a.bib", f"@article{{k, {entry}, pages = {{{pages}}}}}"))
    shell("attach", "k", write("a.pdf", pdf))
    assert f"p. {label or 2}." in shell("highlight", "add", "k", OF_HERONS).stderr
    (listed,) = json.loads(shell("highlight", "list", "--json").stdout)
    assert (listed["page"], listed["page_label"]) == (2, label)
    workspace, (highlight,) = library._workspace, library.highlights("k")
    quoted = workspace.writing.citations.quote(workspace.views.find("k"), highlight, "latex")
    assert quoted.text.endswith(f"\\cite[p.~{label or 2}]{{k}}")
    assert any("Check the page" in warning for warning in quoted.warnings) == (label == "2")
    shell("vault", "notes")
    assert f"(p. {label or 2})" in Path("notes/k.md").read_text()
