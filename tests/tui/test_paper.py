"""Reading a whole paper."""

import random
import re

import pytest

from paperreader.tui.keymap import COMMANDS
from tests.conftest import FUZZ
from tests.pdfs import kelp_paper, scan
from tests.terminal import KITTY, READER, SIXEL, Terminal
from tests.tui.driver import reading

FIND = ["/", *"title:benchmarks kelp", "enter"]


async def open_kelp(reader):
    await reader.press(*FIND, "p")
    await reader.until(" of 3 ")
    while not reader.app.browser.reading.document.is_whole:
        await reader.pilot.pause(0.02)
    await reader.press()


def sentence(reader):
    at = reader.app.browser.reading
    return at.block.text[slice(*at.sentence)]


async def test_the_cursor_moves_by_sentence_section_page_and_match(kelp, workspace):
    async with reading(workspace) as reader:
        await open_kelp(reader)
        assert "References (2)" in reader.text
        await reader.press("]", "]", "2", "j")
        assert sentence(reader).startswith("Older maps") and "▸1 Introduction" in reader.text
        await reader.press("5", "j")
        assert sentence(reader) == "Figure 1: A forest from above."
        await reader.press("[")
        assert sentence(reader) == "1 Introduction"
        await reader.press(":", *"resu", "enter")
        assert "2 Results · page 2 of 3" in reader.text and "North  12" in reader.text
        await reader.press(":", "3", "enter")
        assert sentence(reader) == "References" and "100%" in reader.text
        await reader.press("g", "/", *"URCHINS", "enter")
        assert "kept the urchins" in sentence(reader) and "Match 1 of 1" in reader.text
        reader.click(*reader.find("The north bay"))
        await reader.press()
        assert sentence(reader).startswith("The north bay")


async def test_it_reopens_where_it_was_left_and_the_list_says_how_far(
    kelp, workspace, stocked, shell
):
    async with reading(workspace) as reader:
        await open_kelp(reader)
        await reader.press("3", "]", "2", "j", "b", "escape")
        assert re.search(r"★ Kelp Forests.*\n.*\d\d% read", reader.text)
        await reader.press("u")
        assert "% read" in reader.text and "★" not in reader.text
    assert "Kelp000001" in shell("search", "is:reading").stdout
    for cached in (stocked / "cache/blocks").iterdir():
        cached.unlink()
    async with reading(workspace) as reader:
        await reader.press("/", "ctrl+u", "escape")
        await open_kelp(reader)
        assert sentence(reader).startswith("Table 1 has the counts")
        await reader.press("G", "escape")
        await open_kelp(reader)
        await reader.press("g")  # looking back
    assert workspace.views.paper("Kelp000001").marks.progress == 100
    assert shell("search", "is:reading").stdout == ""


async def test_the_paper_stays_open_when_it_leaves_the_view(kelp, workspace, shell):
    shell("bookmark", "add", "Kelp000002", "Kelp000001")
    async with reading(workspace) as reader:
        await reader.press("B")
        await open_kelp(reader)
        await reader.press("b", "t", *"weed", "enter")
        assert "page 1 of 3" in reader.text
        assert workspace.views.paper("Kelp000001").tags == ("weed",)
        await reader.press("m")
        assert "page 1 of 3" not in reader.text


async def test_without_graphics_i_goes_to_the_viewer_or_says_why_not(
    kelp, workspace, tmp_path, monkeypatch
):
    async with reading(workspace, (80, 24)) as reader:
        await open_kelp(reader)
        await reader.press("/", *"Figure 1 shows", "enter", "i")
        await reader.until("There is no desktop here")
        for name, script in (
            ("xdg-mime", "echo org.pwmt.zathura.desktop"),
            ("zathura", 'echo "$@" > opened'),
        ):
            (tmp_path / name).write_text(f"#!/bin/sh\n{script}\n")
            (tmp_path / name).chmod(0o755)
        monkeypatch.setenv("PATH", str(tmp_path))
        monkeypatch.setenv("DISPLAY", ":99")
        await reader.press("i")
        await reader.until("Opened page 2")
        assert (tmp_path / "opened").read_text() == f"--page 2 {kelp}\n"


async def test_a_bad_file_and_a_scan_say_so(kelp, workspace):
    kelp.write_bytes(kelp_paper()[:999])
    async with reading(workspace) as reader:
        await reader.press(*FIND, "p")
        await reader.until("again.")
        assert "cut off" in " ".join(reader.text.split())
        kelp.write_bytes(scan(3))
        await reader.press("p")
        await reader.until("▣ Page 3")
        assert "This PDF is a scan" in reader.text


@pytest.mark.parametrize("seed", range(FUZZ))
async def test_any_keys_at_any_size_leave_a_working_reader(kelp, workspace, seed):
    chance = random.Random(seed)
    keys = [key for one in COMMANDS if one.group in ("move", "document") for key in one.keys]
    keys = [*keys * 2, *"ppppppbtnu/2e", "enter"]
    async with reading(workspace) as reader:
        await open_kelp(reader)
        for _ in range(25):
            width, height = reader.app.size
            reader.click(chance.randrange(width), chance.randrange(height))
            await reader.press(
                *chance.choices(keys, k=8), *["escape"] * 3 * (chance.random() < 0.2), "p"
            )
            await reader.pilot.resize_terminal(*chance.choice([(20, 5), (80, 24), (170, 50)]))
        await reader.pilot.resize_terminal(120, 30)
        await reader.press(*["escape"] * 20, "/", *"otters", "enter")
        assert reader.text.startswith(" / otters ")


def pictures_in(output):
    """Where each sixel picture is sent, as its first row and column, and its size in pixels."""
    found = re.finditer(rb'\x1b\[(\d+);(\d+)H\x1bP[\d;]*q"1;1;(\d+);(\d+)', output)
    return [tuple(map(int, one.groups())) for one in found]


def opened_at_figure(terminal):
    terminal.until("1 of ")
    terminal.press("/title:benchmarks kelp\r", until="1 of 1 ")
    terminal.press("p", until="of 3")
    terminal.press("/Figure 1 shows\r", until="Match 1 of 1")


def test_the_page_is_sent_only_when_it_must_be_and_is_painted_over_after_esc(kelp):
    with Terminal(READER, answers=SIXEL) as terminal:
        opened_at_figure(terminal)
        terminal.until(lambda _: pictures_in(terminal.raw))
        terminal.quiet(1)
        (*_, (_, column, width, height)) = pictures_in(terminal.raw)
        assert column > 70 and width / height == pytest.approx(205 / 119, abs=0.1)  # the figure
        assert re.search(rb"#0;2;\d+;\d+;\d+#0", terminal.raw)  # chosen, and not only defined
        terminal.raw.clear()
        terminal.press("k", until=lambda _: pictures_in(terminal.raw) and "▐" in terminal.text)
        ((_, _, width, height),) = set(pictures_in(terminal.raw))
        assert width > 650 and height > 600  # the column fills the pane
        terminal.quiet()
        terminal.raw.clear()
        terminal.press("b", until="★")
        terminal.quiet()
        assert not pictures_in(terminal.raw)
        terminal.press("j")
        terminal.quiet(1)
        terminal.raw.clear()
        terminal.press("i", until=lambda _: pictures_in(terminal.raw))
        terminal.quiet(1)
        parts = set(pictures_in(terminal.raw))
        assert sum(width for _, _, width, _ in parts) > 1000, parts
        assert all(row + height / 20 < 39 for row, _, _, height in parts)
        for sign in ("takes a picture", "1 of 1 "):
            terminal.quiet()
            terminal.raw.clear()
            terminal.press("\x1b", until=sign)
        terminal.quiet(0.5)
        # A terminal drops the part of a picture whose cells are written to.
        assert all(f"\x1b[{row};1H".encode() in terminal.raw for row in range(3, 39))
        assert not pictures_in(terminal.raw) and "62;4" not in terminal.text


def test_a_bar_marks_the_sentence_and_the_enlarged_page_fills_the_width_and_scrolls(kelp):
    def marked():
        return [row for row, line in enumerate(terminal.text.split("\n")) if "▐" in line]

    limits = {b"\x1b[?2;1;0S": b"\x1b[?2;0;1000;1000S"}
    with Terminal(READER, answers=SIXEL | limits) as terminal:
        opened_at_figure(terminal)
        terminal.press("/grows quickly\r", until=lambda _: marked())
        terminal.quiet(1)
        first = marked()
        terminal.raw.clear()
        terminal.press("j", until=lambda _: marked() != first)
        terminal.quiet()
        assert len(marked()) > len(first) and not pictures_in(terminal.raw)
        terminal.press("i", until=lambda _: pictures_in(terminal.raw))
        terminal.quiet(1)
        widths = [width for _, _, width, _ in set(pictures_in(terminal.raw))]
        assert sum(widths) > 1350 and max(widths) <= 1000
        terminal.press("jjjjjjjj", until="page 3 of 3")


def test_a_kitty_picture_is_sent_and_deleted(kelp):
    with Terminal(READER, answers=KITTY) as terminal:
        opened_at_figure(terminal)
        terminal.until(lambda _: b"f=100" in terminal.raw and "\U0010eeee".encode() in terminal.raw)
        terminal.press("\x1b", until="1 of 1 ")
        terminal.quiet(0.5)
        sent, deleted = (
            set(re.findall(sign, terminal.raw)) for sign in (rb"_Gi=(\d+),m=", rb"a=d,d=I,i=(\d+)")
        )
        assert sent == deleted and "\U0010eeee" not in terminal.text


def test_an_answer_that_comes_late_and_in_parts_is_no_key(kelp):
    with Terminal(READER) as terminal:
        opened_at_figure(terminal)
        assert not pictures_in(terminal.raw)
        terminal.press("j\x1b[?62;", settle=0.3)
        terminal.press("4;22cb", until=lambda _: "★" in terminal.text and pictures_in(terminal.raw))
        assert "BibTeX" not in terminal.text
