import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from paperreader import Library, PaperReaderError
from paperreader.domain.records import Record, Skip
from paperreader.formats import read_paths
from tests.shared import SHARED, needs_shared

ONE, TWO = "Counting Herons from a Moving Boat", "A Cheap Sensor for Silted Harbours"
A, B = "https://arxiv.org/abs/2699.00011", "https://arxiv.org/abs/2699.00012"
ABSTRACT = (
    "Herons stand still, and boats do not. We steady the picture with the horizon and count the "
    "birds in each frame, which agrees with a count on foot to within three in a hundred."
)
IMPERSONAL = (
    "Harbours silt up faster than they are surveyed. A sensor made of two floats and a spring is "
    "shown to follow the depth to within a hand's breadth. It costs less than one hour of a survey "
    "boat, and has run for two winters."
)
CHINESE = "苍鹭静立，而船在移动。我们借助地平线稳定画面，并逐帧清点鸟的数量。"
INTRO = """# Awesome shore papers

[![build](https://example.org/b.svg)](https://example.org/b) **Papers**: 2

This repository collects what we read. Please send pull requests!

## Contents

- [Papers](#papers)
- [Licence](#licence)

## News

- We released [our survey of shore birds](https://arxiv.org/abs/2699.00099) today!

### Papers

"""
OUTRO = """

## Courses

- [Seamanship for Machine Learners](https://example.org/course)
- [Ten Lectures on Tides and Currents](https://www.youtube.com/watch?v=1)

## Credits

**Ada Test**
"""
SHAPES = {
    "linked bullets": "- [{title}]({url}) - worth a look",
    "buttons": "1. [ICLR 2026] **{title}**. *Ada Test, Bo Sample.* [[paper]({url})] "
    "[[our own demo](https://example.org/d)]",
    "plain buttons": "* {title} [[Nature Letters]({url})] [[article](https://example.org/a)]",
    "year and authors": "- {title} (2021), A. Test et al. [[pdf]]({url})",
    "venue in bold": "- <a name='x'></a> {title} (**TNNLS 2024**) [[paper]({url})]",
    "reference": '**[3]** Test, Ada, and Bo Sample. "**{title}**." arXiv (2016). [[pdf]]({url})\n',
    "links below": "**{title}**\n\n- Homepage: https://example.org\n- Paper: {url}\n",
    "address below": "{title}\n- {url}\n- a remark of ours\n",
    "broken lines": "**{title}** \\\n*Ada Test, Bo Sample* \\\n"
    "arXiv 2023. [[Paper]({url})] [[Colab](https://example.org/c)]\n",
    "byline with link": "1. **{title}.** Preprint.\n\n   *Ada Test, Bo Sample*  "
    "[[pdf]({url})], 2022.02\n",
    "folded": "<details>\n<summary><strong>{title}</strong> - <a href='{url}'>pdf</a>"
    "</summary>\n\nSoon.\n</details>\n",
    "authors first": "* Ada Test and Bo Sample. 2019. [{title}]({url}). In *Proceedings of X*.",
    "authors below": "- [{title}]({url})\n  - Ada Test and Bo Sample. TMLR, 2022.",
    "nickname": "- [**HCB**] {title} [[paper]({url})]",
    "headed": "#### 2. [{title}]({url})\n\nAuthors: Ada Test\n",
}  # fmt: skip
TABLES = {
    "titles linked": ("| # | Title | Venue |\n|-|-|-|\n", "| 1 | [{title}]({url}) | Acme |"),
    "link column": ("|Date|Title|PDF|\n|--|--|--|\n", "|**2026-05-13**|**{title}**|[2699]({url})|"),
    "remarks": ("| Paper | Links |\n|--|--|\n", "| 1) **{title}** - a way | [Paper]({url}) |"),
    "html": ("<table>\n<tr><th>题目</th></tr>\n", "<tr><td><a href='{url}'>{title}</a></td></tr>"),
}  # fmt: skip


def entries(path):
    return [entry for batch in read_paths([path]) for entry in batch.entries]


def papers(path):
    return [entry.paper for entry in entries(path) if isinstance(entry, Record)]


def both(shape):
    return "\n".join(shape.format(title=title, url=url) for title, url in ((ONE, A), (TWO, B)))


@pytest.mark.parametrize("name", [*SHAPES, *TABLES])
@pytest.mark.parametrize("is_framed", [False, True])
def test_each_shape_gives_its_papers_and_nothing_else(write, name, is_framed):
    head, shape = TABLES.get(name) or ("", SHAPES[name])
    text = head + both(shape) + "\n</table>" * (name == "html")
    found = papers(write("list.md", INTRO + text + OUTRO if is_framed else text))
    assert [(one.title, one.url, one.abstract) for one in found] == [(ONE, A, ""), (TWO, B, "")]
    assert {one.venue for one in found} <= {None, "ICLR"}
    assert {one.authors for one in found} <= {
        (),
        ("Ada Test", "Bo Sample"),
        ("Ada Test",),
        ("A. Test",),
    }


@pytest.mark.parametrize(
    ("byline", "authors"),
    [
        ("Test, Ada and Sample, Bo. *ECCV 2016*", ("Ada Test", "Bo Sample")),
        ("Ada Test (Coast College, Pier 3), Bo Sample†", ("Ada Test", "Bo Sample")),
        ("*Ada Test,Bo Sample*", ("Ada Test", "Bo Sample")),
    ],
)
def test_authors_under_a_title(write, byline, authors):
    (paper,) = papers(write("a.md", f"- [{ONE}]({A})\n  - {byline}\n"))
    assert paper.authors == authors


@pytest.mark.parametrize(
    "spoil", [lambda text: text.replace(" ", "\xa0"), "\x1b[32m{}\x1b[0m".format]
)
def test_what_the_eye_misses_changes_nothing(write, spoil):
    found = papers(write("a.md", spoil(f"# ICLR 2026 papers\n\n- [Cafe\u0301 Tides a\u0300]({A})")))
    assert [(one.title, one.venue) for one in found] == [("Café Tides à", "ICLR")]
    (paper,) = papers(write("a.txt", spoil("RT Journal Article\nT1 Tides\nA1 Test,Ada\n")))
    assert paper.title == "Tides"


@pytest.mark.parametrize(
    "shape",
    [
        "1. {title}. Test, Ada et al. KDD 2020",
        "#### Boats\n- [{title}](https://example.org/project), Test et al., Arxiv 2021",
    ],
)
def test_authors_and_a_venue_are_evidence_without_a_link_to_the_paper(write, shape):
    assert [one.title for one in papers(write("a.md", INTRO + both(shape)))] == [ONE, TWO]


@pytest.mark.parametrize(
    "shape", ["{title}", "- {title} [[paper]]({url})", "## {title}\n\n{url}\n"]
)
@pytest.mark.parametrize(
    "title",
    [
        "Still Herons, Swift Boats",
        "Still Herons, Swift Boats: Counting Birds at Speed",
        "From Ropes to Knots — Learning What Holds in a Storm",
        "CodeHeron: Counting Birds in Programs",
        "Beyond Links: A Survey of Rope and Chain for Small Boats",
        "Tides Lie. Gauges Do Not Always Know Better",
    ],
)
def test_a_title_that_looks_like_something_else_stays_whole(write, shape, title):
    titles = [*(f"{ONE} {n}" for n in range(12)), title]
    lines = (shape.format(title=one, url=f"{A[:-2]}{n:02}") for n, one in enumerate(titles))
    found = papers(write("a.md", "\n".join(lines)))
    assert [(one.title, one.authors) for one in found] == [(one, ()) for one in titles]


def test_an_abstract_keeps_its_paragraphs_and_its_tex(write):
    rest = 'The method of Nystr\\"om then fills in the frames that the spray has hidden from us.'
    remark = "The authors could have tried a second river, and did not say why they had not."
    text = f"## {ONE}\n\n**Abstract**\n\n{ABSTRACT}\n\n{rest}\n\n{remark}\n"
    (paper,) = papers(write("a.md", text))
    assert paper.abstract == f"{ABSTRACT}\n\n{rest}".replace('\\"o', "ö")


def test_an_abstract_that_opens_in_bold_is_no_second_paper(write):
    text = f"## {ONE}\n\n**We count birds from the water**. {ABSTRACT} {ABSTRACT}\n"
    paper, other = papers(write("a.md", f"{text}\n## {TWO}\n\n{ABSTRACT}\n"))
    assert (paper.title, other.title) == (ONE, TWO) and paper.abstract.startswith("We count birds")


def test_a_bilingual_card(write):
    text = (
        f"# ICLR 2026 论文列表\n\n共 1 篇\n\n## 1. {ONE}\n\n**在行驶的船上数苍鹭**\n\n"
        f"**Authors**: Ada Test\n\n**TL;DR**: Use the horizon.\n\n**TL;DR翻译**: 借助地平线。\n\n"
        f"**Abstract**:\n\n{ABSTRACT}\n\n**摘要翻译**:\n\n{CHINESE}\n"
    )
    (paper,) = papers(write("a.md", text))
    assert (paper.title, paper.abstract, paper.tldr) == (ONE, ABSTRACT, "Use the horizon.")
    assert paper.translation == {"title": "在行驶的船上数苍鹭", "abstract": CHINESE}
    assert (paper.translated_tldr, paper.venue) == ("借助地平线。", "ICLR")


@pytest.mark.parametrize("column", ["explain_zh", "摘要翻译", "Abstract (Chinese)", "中文摘要"])
def test_a_translation_in_a_column(write, column):
    (paper,) = papers(write("a.csv", f'title,abstract,{column}\n{ONE},"{ABSTRACT}",{CHINESE}\n'))
    assert (paper.abstract, paper.translation["abstract"]) == (ABSTRACT, CHINESE)


def test_a_chinese_title_for_an_english_paper_is_its_translation(write):
    (paper,) = papers(write("a.md", f"## 1. `cs.CV` - 在行驶的船上数苍鹭 [PDF]({A})\n"))
    assert paper.provisional_title and paper.translation["title"] == "在行驶的船上数苍鹭"


def test_a_paragraph_is_an_abstract_where_its_neighbours_are(write):
    cards = [(ONE, ABSTRACT), (f"{ONE} at Night", ABSTRACT), (TWO, IMPERSONAL)]
    text = "".join(f"## [{title}]({A}{n})\n\n{body}\n\n" for n, (title, body) in enumerate(cards))
    assert [one.abstract for one in papers(write("a.md", text))] == [body for _, body in cards]


@pytest.mark.parametrize(
    "remark",
    [
        IMPERSONAL,
        "This paper presents a way to count herons from a boat. It is simple, it is cheap, and it "
        "beats the usual count on foot by a wide margin on all three of the rivers in the study.",
        "The authors count herons. We read it in March and argued about the horizon for an hour, "
        "which you should not do, since the appendix settles the matter in its first table anyway.",
    ],
)
def test_a_remark_is_no_abstract(write, remark):
    found = papers(write("a.md", both(f"## [{{title}}]({{url}})\n\n{remark}\n")))
    assert [one.abstract for one in found] == ["", ""]


def test_plain_text_has_a_title_or_a_link_on_each_line(write):
    text = f"{ONE}\n{TWO.lower()}\n{A}v2\narXiv:2699.00012\ndoi:10.1000/xyz.1\n"
    found = papers(write("a.txt", text))
    assert [one.source_title for one in found] == [ONE, TWO.lower(), "", "", ""]
    assert [one.url for one in found[2:]] == [A, B, "https://doi.org/10.1000/xyz.1"]


def test_what_is_left_out_among_papers_is_named(write):
    text = both(SHAPES["linked bullets"]) + "\n- [Heron Cam](https://github.com/x/y)\n"
    assert [one for one in entries(write("a.md", text)) if isinstance(one, Skip)] == [
        Skip(f"{write('a.md', text)}, line 3", "“Heron Cam” shows no sign of being a paper")
    ]


@pytest.mark.parametrize(
    "text",
    [
        INTRO + OUTRO,
        "# CVPR 2021\n\n- [论文解读汇总](https://example.org/1)\n- [CVPR 2021 直播回放](https://example.org/2)",
        "# To do\n\n- Buy milk and eggs\n- Call the harbour master today\n",
        "| Port | Depth |\n|--|--|\n| North Pier | 3 m |\n| South Pier | 4 m |\n",
        "# Tool\n\n## Install\n\n```sh\npip install tool\n```\n\nRun it once a day.\n",
    ],
)
def test_a_file_with_no_papers_is_refused_with_the_reason(write, text):
    with pytest.raises(PaperReaderError, match=r"holds no papers \(nothing in it has a link"):
        entries(write("a.md", text))


_PIECES = [*"#*-|>[]()<\n\n ", "**", "---", "1. ", "<td>", "<details>", ONE, A, CHINESE]
_PIECES += ["Authors: ", "Abstract", "Paper: "]


@given(st.lists(st.sampled_from(_PIECES), max_size=40))
def test_any_markdown_gives_papers_or_a_clear_error(write, pieces):
    try:
        found = papers(write("a.md", "".join(pieces)))
    except PaperReaderError as error:
        assert "a.md" in str(error)
    else:
        assert found and all(one.title for one in found)


@needs_shared
def test_the_shared_lists(tmp_path):
    folder = SHARED / "cases/lists"
    with Library.open(tmp_path / "home") as library:
        library.import_file(SHARED / "data/iclr2026.csv")
        workspace = library._workspace
        for name, expected in json.loads((folder / "expected.json").read_bytes())["files"].items():
            if not expected:
                with pytest.raises(PaperReaderError, match="holds no papers"):
                    library.import_file(folder / name)
                continue
            details = library.import_file(folder / name).details
            for paper, facts in zip(workspace.views.papers(details.rows), expected, strict=True):
                facts["authors"] = tuple(facts.get("authors", paper.authors))
                assert {fact: getattr(paper, fact) for fact in facts} == facts
            workspace.editing.history.undo(details.number)


@pytest.mark.parametrize(
    ("tag", "venue"), [("2021", None), ("ICML 2021", "ICML"), ("ICML'21", "ICML")]
)
@pytest.mark.parametrize("shape", ["* {title} `{tag}` [[pdf]({url})]", "- `{tag}` {title} {url}"])
def test_a_date_in_backticks_is_no_part_of_a_title(write, shape, tag, venue):
    title = "Why `heron2000.count` Is Slow on Boats"
    found = papers(write("a.md", shape.format(title=title, tag=tag, url=A) + "\n\n# End\n"))
    assert [(one.title, one.venue, one.year) for one in found] == [
        (title.replace("`", ""), venue, 2021)
    ]


def test_entries_that_a_list_repeats_are_named_in_one_line(library, write):
    entry = f"- [{ONE}]({A})\n"
    report = library.import_file(write("a.md", f"## Birds\n{entry}## Boats\n{entry * 2}"))
    (remark,) = report.remarks
    assert report.added == 1 and remark.endswith("a.md, line 4, 5.")
