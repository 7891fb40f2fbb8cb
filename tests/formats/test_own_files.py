"""People's own bibliographies and reading notes give what they meant, and no invented paper."""

import json

import pytest

from paperreader.domain.records import Record
from paperreader.formats import read_paths
from paperreader.system.errors import PaperReaderError
from tests.pdfs import one_page_pdf

HERONS = "Counting Herons from a Moving Boat"
LINK = "https://arxiv.org/abs/2699.00011"
REMARK = "他们先借助地平线稳定画面，再逐帧清点鸟的数量，结果与步行调查相差不到百分之三。\n\n" * 6


@pytest.fixture
def read(write):
    def read(name, text):
        entries = [entry for batch in read_paths([write(name, text)]) for entry in batch.entries]
        return [entry.paper for entry in entries if isinstance(entry, Record)]

    return read


def entry(more="", key="herons,", author="Ada Test"):
    return f"@article{{{key}\n author = {{{author}}}, title = {{{HERONS}}}, year = 2021, {more}}}\n"


def test_all_notes_comments_and_groups_of_an_entry_come_in(read):
    fields = (
        "annote = {One.}, annote = {Two.}, comment-ada = {Three.}, groups = {thesis, Sea birds}"
    )
    tree = "@comment{jabref-meta: groupstree:\n1 ExplicitGroup:Old\\;0\\;gulls\\;her\nons\\;;\n}"
    (paper,) = read("a.bib", entry(fields) + tree)
    assert (paper.note, paper.tags) == ("One.\n\nTwo.\n\nThree.", ("thesis", "Sea-birds", "Old"))


def test_a_comment_that_was_deleted_is_not_exported(write, shell):
    shell("import", write("a.bib", entry("comment = {Dull.}, groups = {thesis, Sea birds}")))
    shell("note", "herons", "Bright.")
    text = shell("export", "herons", "--format", "bibtex", "--notes").stdout
    assert "Sea birds" not in text and "Bright." in text and "Dull" not in text


def test_an_entry_with_no_key_gets_one_of_ours(write, shell):
    shell("import", write("a.bib", entry(key="")))
    assert HERONS in shell("show", "test2021counting").stdout


def test_commands_that_only_sort_or_quote_are_not_shown(read):
    text = entry(author=r"{\noopsort{Vik}}van der Vik, Ida").replace(
        "Moving", r"\mkbibquote{Moving}"
    )
    (paper,) = read("a.bib", text)
    assert paper.authors == ("Ida van der Vik",) and "a “Moving” Boat" in paper.title


@pytest.mark.parametrize(
    ("lines", "names"),
    [
        (["Test A B"], ("A B Test",)),
        (["Lim B", "Van Vik", "I K", "Ruiz, Eva"], ("B Lim", "I K Van Vik", "Eva Ruiz")),
    ],
)
def test_initials_after_a_family_name_in_ris(read, lines, names):
    authors = "".join(f"AU  - {line}\n" for line in lines)
    assert read("a.ris", f"TY  - JOUR\nTI  - {HERONS}\n{authors}ER  - \n")[0].authors == names


@pytest.mark.parametrize("files", ["Appendix:a.pdf:PDF;Text:b.pdf:PDF", "a-supp.pdf;b.pdf"])
def test_a_supplement_is_not_the_main_pdf(write, shell, files):
    for name in ("a.pdf", "a-supp.pdf", "b.pdf"):
        write(name, one_page_pdf(name))
    shell("import", write("a.bib", entry(f"file = {{{files}}}")))
    assert json.loads(shell("show", "herons", "--json").stdout)["pdf_path"].endswith("b.pdf")


@pytest.mark.parametrize(
    "inside",
    [
        "## 实验\n\n- 站点减半以后误差只增加了一成\n- 去掉地平线，RMSE 从 0.12 升到 0.19\n",
        "## Baselines\n\n- Maximum Frequency Counting Baseline: 33.2\n"
        "- Deep Tracking Reader Model: 57\n",
        "# 方法\n\n#### Stage 1: Horizon-Weighted Frame Interpolation Model\n- 先插值。\n\n"
        "#### Stage 2: Residual Graph Correction with Attention\n- 再修正。\n",
        "# 内容\n\n## 摘要\n\n- 本文主要处理画面抖动的问题。\n",
        "## 方法\n\n$$\nJ(y, T) = \\left| X_{S} - Y \\right| + \\tau SSIM\n$$\n",
    ],
)
def test_what_is_inside_an_entry_is_part_of_it(read, inside):
    note = (
        f"# {HERONS}\n\n**会议**: ICLR 2026  \n**arXiv**: [2699.00011]({LINK})\n\n{REMARK}{inside}"
    )
    assert [(paper.title, paper.url) for paper in read("a.md", note)] == [(HERONS, LINK)]


@pytest.mark.parametrize("more", [[], [f"{n} Why Steady Frames Help" for n in range(3, 9)]])
def test_the_sections_of_a_note_are_no_abstracts(read, more):
    names = ["1 Introduction", "2 Method", *more]
    remark = "We show that the model estimates the counts, and our results compare well with "
    remark += "the other methods in this study. The analysis suggests an effect of the wind.\n\n"
    sections = "".join(f"## {name}\n\n{remark * 4}" for name in names)
    with pytest.raises(PaperReaderError, match="holds no papers"):
        read("a.md", f"# {HERONS}\n\n{sections}")


def test_the_bullets_of_a_note_are_no_titles(read):
    bullets = (
        "- Planning exploits information about the tides\n- Steady frames give better counting\n"
    )
    with pytest.raises(PaperReaderError, match="holds no papers"):
        read("a.md", f"## {HERONS}\n\n{bullets * 3}")


def test_a_journal_under_a_title_is_no_title(read):
    title = "Learning the Depth of Harbours from Two Floats"
    (paper,) = read(
        "a.md", f"### 1️⃣ {title}\n\n**Journal of Shore Studies, 2024**  \n[link]({LINK})"
    )
    assert (paper.title, paper.url) == (title, LINK)


def test_an_index_of_notes_gives_its_papers(read):
    titles = [HERONS, "Learning the Depth of Harbours from Two Floats"]
    index = "".join(
        f"**[{title}](note{n}.md)**\n\n:   一句话。\n\n" for n, title in enumerate(titles)
    )
    assert [paper.title for paper in read("a.md", f"# 海岸\n\n{index}")] == titles


def test_accents_in_tex_stay_in_markdown(read):
    (paper,) = read("a.md", f"### [{HERONS}]({LINK})\n\n**Authors**: Jo\\~ao Test, In\\`es Vik")
    assert paper.authors == ("João Test", "Inès Vik")


def test_each_paper_of_a_cell_comes_in(read):
    titles = ["Tides of Small Seas and Their Birds", "Lamps of the North at Night", HERONS]
    one, two, three = (f"[{t}](https://arxiv.org/abs/2401.0000{n})" for n, t in enumerate(titles))
    papers = read(
        "a.md", f"| Paper | Year |\n|---|---|\n| {one}, {two} | 2024 |\n| {three} | 2024 |"
    )
    assert {paper.title: paper.id[-1] for paper in papers} == dict(zip(titles, "012", strict=True))


def test_names_that_can_be_read_in_two_ways_are_said_to_be_so(write, shell):
    path = write("a.csv", f'title,authors\n{HERONS},"Lopes, Ana, Vik, Ida"\n')
    assert "If “Lopes, Ana” is one, undo the import" in shell("import", path).stderr
    shell("imports", "--undo", "last")
    path = write("a.csv", f'title,authors\n{HERONS},"Lopes, Ana; Vik, Ida"\n')
    assert "semicolons" not in shell("import", path).stderr
    assert "Ana Lopes, Ida Vik" in shell("show", "lopescounting").stdout
