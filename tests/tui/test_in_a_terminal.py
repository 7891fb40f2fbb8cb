"""The real program in a pseudo-terminal: locks, signals, full disks, the mouse, poor terminals."""

import os
import re
import signal
import sys
import time

import psutil
import pytest

from paperreader import Library
from paperreader.store.preferences import PAST_SEARCHES
from tests.locks import write_lock
from tests.samples import ids
from tests.terminal import READER, Terminal

pytestmark = pytest.mark.skipif(
    sys.platform != "linux", reason="needs Linux's terminals and limits"
)
FIRST, SECOND, THIRD = "Kelp000001", "Kelp000002", "Kelp000003"
KELP = "/kelp\rs"  # by rating: the three in that order
SAVE = "\x13"  # ctrl+s, which closes a note as esc does


@pytest.fixture
def opened(stocked):
    readers = []

    def opened(**environment):
        readers.append(reader := Terminal(READER, **environment))
        reader.until(" of ")
        if "by rating" not in reader.text:
            reader.press(KELP, until="by rating")
            reader.until("1 of 3")
        return reader

    yield opened
    for reader in readers:
        reader.child.close(force=True)


def stored(id=FIRST):
    with Library.open() as library:
        return library.get(id).marks


def ended(reader):
    """The exit code."""
    with pytest.raises(EOFError):
        reader.until(lambda _: False, timeout=20)
    return reader.child.exitstatus


def leave(reader):
    reader.press("q")
    return ended(reader)


def mouse(x, y, button=0, end="M"):
    return f"\x1b[<{button};{x + 1};{y + 1}{end}"


def fill_the_disk(reader, is_full=True):
    limit = 0 if is_full else psutil.RLIM_INFINITY
    psutil.Process(reader.child.pid).rlimit(psutil.RLIMIT_FSIZE, (limit, psutil.RLIM_INFINITY))


def test_undo_waits_its_turn_behind_a_lock(opened, stocked):
    reader = opened()
    reader.press(f"nprecious{SAVE}", until="note     precious")
    with write_lock(stocked):
        reader.press("xu", settle=0.5)
    leave(reader)
    assert (stored().note, stored().dismissed) == ("precious", False)


def test_the_cursor_moves_on_behind_a_lock(opened, stocked):
    reader = opened()
    with write_lock(stocked):
        reader.press("xxb", settle=0.5)
        assert "☆ Urchin" in reader.text and "★" not in reader.text and "saving" in reader.text
        reader.press("q", until="as soon as the library is free")
    assert ended(reader) == 0
    assert stored(FIRST).dismissed and stored(SECOND).dismissed and stored(THIRD).bookmarked


def test_a_mark_that_cannot_be_saved_is_taken_off_the_screen(opened):
    reader = opened()
    fill_the_disk(reader)
    reader.press("x", until="Not saved")
    reader.until("of 3")
    assert not stored().dismissed


def test_letters_after_a_click_on_the_search_line_are_a_search(opened):
    reader = opened()
    reader.press(mouse(30, 0) + mouse(30, 0, end="m") + "xbx", settle=0.5)
    assert "/ kelpxbx" in reader.text
    assert not any(stored(id).dismissed or stored(id).bookmarked for id in (FIRST, SECOND, THIRD))


@pytest.mark.parametrize(
    "way_out", [signal.SIGHUP, signal.SIGTERM, signal.SIGKILL, "\x11", "window"]
)
def test_no_way_out_loses_a_note(opened, way_out):
    reader = opened()
    reader.press("nhalf a thought", until="half a thought")
    reader.quiet(0.3)
    if way_out == "window":
        os.dup2(os.open(os.devnull, os.O_RDWR), reader.child.fileno())
    else:
        reader.press(way_out) if isinstance(way_out, str) else reader.child.kill(way_out)
    deadline = time.monotonic() + 20
    while reader.child.isalive() and time.monotonic() < deadline:
        reader.quiet(0.05)
    assert not reader.child.isalive() and stored().note == "half a thought"


def test_a_note_killed_behind_a_lock_is_recovered(opened, stocked):
    reader = opened()
    with write_lock(stocked):
        reader.press("nhalf a thought", until="half a thought")
        reader.quiet(0.3)
        reader.child.kill(signal.SIGKILL)
        ended(reader)
    with Terminal(READER) as again:
        again.until("Recovered your unsaved note")
    assert stored().note == "half a thought"


def test_a_note_in_the_users_editor(opened, write):
    script = write("edit.py", "import sys; open(sys.argv[1], 'a').write(' and more')")
    reader = opened(EDITOR=f"{sys.executable} {script}")
    reader.press("nfirst\x05", until="note     first and more")
    leave(reader)
    assert stored().note == "first and more"


def test_interrupting_the_editor_keeps_the_note(opened, write):
    script = write("edit.py", "import time; print('waiting', flush=True); time.sleep(60)")
    reader = opened(EDITOR=f"{sys.executable} {script}")
    reader.press("nfirst\x05", until="waiting")
    reader.press("\x03", until="error.")
    reader.press(f" still{SAVE}", until="note     first still")
    leave(reader)
    assert stored().note == "first still"


def test_a_note_stays_on_screen_while_the_disk_is_full(opened):
    reader = opened()
    fill_the_disk(reader)
    reader.press(f"nhard won{SAVE}", until="disk may be full")
    reader.quiet(0.5)
    assert "hard won" in reader.text
    fill_the_disk(reader, False)
    reader.press(SAVE, until="note     hard won")
    leave(reader)
    assert stored().note == "hard won"


def test_a_comment_survives_a_full_disk_and_a_kill_behind_a_lock(opened, stocked):
    reader = opened()
    reader.press("\rh", until="ighlight")
    reader.quiet(0.3)
    fill_the_disk(reader)
    reader.press(f"nhard won{SAVE}", until="disk may be full")
    fill_the_disk(reader, False)
    with write_lock(stocked):
        reader.press(" twice", until="hard won twice")
        reader.quiet(0.3)
        reader.child.kill(signal.SIGKILL)
        ended(reader)
    with Terminal(READER) as again:
        again.until("Recovered your unsaved")
    assert [one.comment for one in stored().highlights] == ["hard won twice"] and not stored().note


def test_a_note_keeps_its_paper_from_removal(opened, shell):
    reader = opened()
    reader.press("nmine", until="mine")
    reader.quiet(0.3)
    shell("venues", "--remove", "iclr2026")
    reader.press(SAVE)
    leave(reader)
    assert stored().note == "mine"


def test_a_note_on_a_paper_that_has_gone_is_shown_and_then_printed(opened, shell):
    reader = opened()
    reader.press("Un", until="Note on")
    shell("venues", "--remove", "iclr2026")
    reader.press(f"too late{SAVE}", until="Not saved")
    reader.quiet(0.5)
    assert "too late" in reader.text
    reader.press("\x11")
    assert ended(reader) == 1 and f"note on {FIRST} was: too late".encode() in reader.raw


@pytest.mark.parametrize(("key", "fact", "left"), [("n", "note", "BBB"), ("t", "tags", ("BBB",))])
def test_undo_leaves_what_another_reader_wrote(opened, key, fact, left):
    one, other = opened(), opened()
    for reader in (one, other):
        reader.press(key, until="╭")
    for reader, text in ((one, "AAA"), (other, "BBB")):
        reader.press(text + (SAVE if key == "n" else "\r"), until=lambda seen: "╭" not in seen.text)
        reader.quiet(0.3)
    one.press("u")
    leave(one)
    assert getattr(stored(), fact) == left


def test_a_dumb_terminal_can_be_used_and_left(stocked):
    for count in range(1, 5):  # what could go wrong depends on a race at launch
        with Terminal(READER, TERM="dumb", COLORTERM="") as reader:
            reader.until(" of 29", timeout=10)
            reader.press("bj")
            assert leave(reader) == 0
        with Library.open() as library:
            assert len(ids(library.bookmarks())) == count


def test_dragging_the_window_ends_in_a_still_screen(opened):
    reader = opened()
    for step in range(30):
        reader.child.setwinsize(20 + step % 7, 60 + 13 * step % 70)
        time.sleep(0.004 * (step % 5))
    reader.child.setwinsize(40, 140)
    reader.quiet(0.5)
    assert reader.lines[1].index("┬") == reader.lines[10].index("│")


@pytest.mark.parametrize("key", "?fntCe/")
def test_ctrl_q_quits_from_anywhere(opened, key):
    reader = opened()
    reader.press(key + "\x11")
    assert ended(reader) == 0


def test_text_is_selected_with_the_mouse_and_copied_unwrapped(opened):
    reader = opened()
    (x, y), (end, below) = (
        next((line.rindex(text), y) for y, line in enumerate(reader.lines) if text in line[60:])
        for text in ("underwater", " 12%")
    )
    assert below > y
    reader.press(mouse(x, y) + mouse(end, below, 32) + mouse(end, below, end="m"))
    reader.press("\x03", until="sent to the terminal")
    assert reader.clipboard.rstrip() == (
        "underwater drones and release them as graph benchmarks. Error falls by"
    )


def test_messages_name_the_users_own_keys(stocked):
    (stocked / "config.toml").write_text('[keys]\nbookmark = "w"\ndownload = "W"')
    with Terminal(READER) as reader:
        reader.until("Press W")
        reader.press("r", until="No bookmarks yet")
        assert "press w" in reader.text and "(b)" not in reader.text
        reader.press("q/momentum\rc", until="no authors")
        assert "(D" not in reader.text


@pytest.mark.parametrize(("theme", "colour"), [("dark", b"35"), ("light", b"34"), ("nord", b"35")])
def test_sixteen_colours_have_an_accent_that_can_be_read_on_white(stocked, theme, colour):
    (stocked / "config.toml").write_text(f'theme = "{theme}"')
    with Terminal(READER, TERM="xterm", COLORTERM="") as reader:
        reader.until("1 of 29")
        assert b"\x1b[" + colour + ";49m▌".encode() in reader.raw
        assert not re.search(rb"\x1b\[(?:\d+;)*[39][37][;\d]*m", reader.raw)  # yellow, or white


CHINESE = "大语言模型的推理能力"


def committed(reader):
    """What kitty sends for an input method's text. That depends on what the program asked for."""
    requests = re.findall(rb"\x1b\[>(\d+)u", reader.raw)
    if requests and int(requests[-1]) & 16:
        return f"\x1b[0;;{':'.join(str(ord(letter)) for letter in CHINESE)}u"
    return CHINESE


@pytest.mark.parametrize("way", ["typed", "committed", "pasted"])
def test_chinese_arrives_whole_in_a_note_a_tag_and_the_search_line(opened, way):
    reader = opened()
    pieces = {
        "typed": list(CHINESE),
        "committed": [committed(reader)],
        "pasted": [f"\x1b[200~{CHINESE}\x1b[201~"],
    }[way]
    for key in "nt/":
        reader.press(key + "\x15" * (key == "/"))
        for piece in pieces:
            reader.press(piece, settle=0.03)
        reader.press(SAVE if key == "n" else "\r")
    assert leave(reader) == 0
    assert (stored().note, stored().tags) == (CHINESE, (CHINESE,))
    with Library.open() as library:
        assert library._workspace.store.preferences.get(PAST_SEARCHES)[-1] == CHINESE
