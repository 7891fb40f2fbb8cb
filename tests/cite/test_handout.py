from dataclasses import replace
from html.parser import HTMLParser

import pytest
from markdown_it import MarkdownIt

from tests.samples import import_paths, paper

HOSTILE = "<script>alert(1)</script> *not bold* [x](javascript:1) ![i](http://a.org/i) &amp;"
NOTE = f"{HOSTILE}\n12. no list\n# no heading\n```"


class Page(HTMLParser):
    def __init__(self, html):
        super().__init__()
        self.tags, self.links, self.text = set(), [], ""
        self.feed(html)

    def handle_starttag(self, tag, attributes):
        self.tags.add(tag)
        self.links += [value for name, value in attributes if name in ("href", "src")]

    def handle_data(self, data):
        self.text += data


@pytest.fixture(params=["brief", "html"])
def handout(request, workspace, shell, write):
    abstract = "Herons hide. We propose a floating hide. It works."
    papers = [
        paper("Heron00001", "Herons", abstract),
        paper("Heron00002", "Egrets", "", tldr="Wade."),
    ]
    import_paths(workspace, [write("a.json", papers)])
    tags = {"Heron00001": "birds <i>", "Heron00002": "Birds", "Kelp000001": "sea birds"}
    for id, names in (tags | {"Kelp000002": ""}).items():
        shell("tag", "add", f"group {names}", id)
    workspace.marks.change(["Heron00001"], lambda marks: replace(marks, note=NOTE))
    result = shell("export", "has:tag", "--format", request.param, "--notes")
    assert result.stderr == ""
    text = result.stdout
    return Page(
        MarkdownIt().render(text) if request.param == "brief" else text.partition("<body>")[2]
    )


def test_it_is_grouped_by_tag_with_the_note_before_the_gist(handout):
    parts = [
        "Reading list: group", "Herons", "under birds", "Herons", HOSTILE,
        "We propose a floating hide.", "Egrets", "Wade.", "Kelp Forests", "under sea",
        "We map kelp", "Other papers", "Counting Otters",
    ]  # fmt: skip
    text = handout.text
    for part in parts:
        assert part in text
        text = text.partition(part)[2]
    assert "Herons hide" not in handout.text
    assert "https://github.com/example/kelp_maps" in handout.links


def test_the_users_text_stays_text(handout):
    assert all(line in handout.text for line in NOTE.splitlines()) and "<i>" in handout.text
    assert handout.tags.isdisjoint({"script", "img", "em", "i", "ol", "pre", "link"})
    assert all(link.startswith(("https://", "#")) for link in handout.links)


def test_a_files_ending_chooses_the_page_and_no_key_is_fixed(stocked, shell, tmp_path):
    shell("export", "kelp", "-o", "group.html")
    assert (tmp_path / "group.html").read_text().startswith("<!DOCTYPE html>")
    assert "kept 0" in shell("venues", "--remove", "iclr2026").stdout
