"""Which terminals get pictures."""

import os

import pytest

from paperreader.system.desktop.pictures import ANSWER, PictureSupport
from tests.terminal import READER, SIXEL, Terminal

KITTYS_QUESTION = "a=q"


def asked(monkeypatch, name, has_sixel=False, has_kitty=False, setting="auto", **environment):
    """Play a terminal that answers as told. Return the choice, and all that it was sent."""
    monkeypatch.setattr(os, "environ", {"TERM": "xterm-256color", **environment})
    questions, sent = [], ""
    support = PictureSupport(setting, questions.append)
    answers = {
        "\x1b[>0q": f"\x1bP>|{name}\x1b\\" if name else "",
        KITTYS_QUESTION: "\x1b_Gi=31;OK\x1b\\" if has_kitty else "",
        "\x1b[c": "\x1b[?62;4c" if has_sixel else "\x1b[?62c",
    }
    support.ask()
    while questions:
        sent += (text := questions.pop(0))
        for found in ANSWER.finditer("".join(answers[sign] for sign in answers if sign in text)):
            support.take(found[1] or found[2])
    return support, sent


@pytest.mark.parametrize(
    ("terminal", "protocol", "reason"),
    [
        ({"name": "XTerm(379)", "has_sixel": True}, "sixel", "has sixel"),
        ({"name": "kitty(0.35.2)", "has_kitty": True}, "kitty", "kitty's protocol"),
        ({"name": "", "has_kitty": True, "TERM": "xterm-ghostty"}, "kitty", "kitty's protocol"),
        ({"name": "kitty(0.26.5)"}, "", "neither"),
        ({"name": "WezTerm", "has_sixel": True, "has_kitty": True}, "sixel", "has sixel"),
        ({"name": "Warp(v0.2)", "has_kitty": True}, "", "neither"),
        ({"name": "Zellij(4100)", "has_sixel": True}, "", "zellij claims sixel"),
        (
            {"name": "", "has_sixel": True, "ZELLIJ": "0", "TERM": "xterm-kitty"},
            "",
            "zellij claims",
        ),
        ({"name": "tmux 3.4", "has_sixel": True}, "", "tmux claims sixel"),
        ({"name": "Zellij(4100)", "setting": "sixel"}, "sixel", "is set"),
        ({"name": "XTerm(379)", "has_sixel": True, "setting": "kitty"}, "kitty", "is set"),
        ({"name": "XTerm(379)", "has_sixel": True, "setting": "off"}, "", "is set"),
    ],
    ids=str,
)
def test_pictures_appear_only_where_they_work(monkeypatch, terminal, protocol, reason):
    support, _ = asked(monkeypatch, **terminal)
    assert support.display.protocol == protocol and reason in support.reason


def test_a_terminal_with_no_name_is_not_sent_what_it_would_print(monkeypatch):
    assert KITTYS_QUESTION not in asked(monkeypatch, "")[1]
    assert asked(monkeypatch, "kitty(0.35.2)", setting="off")[1] == ""


def test_doctor_says_what_was_chosen_and_why(stocked, shell):
    with Terminal([*READER, "doctor"], answers=SIXEL) as terminal:
        terminal.until("sixel, since the terminal has sixel")
    (stocked / "config.toml").write_text('pictures = "off"')
    assert 'none, since pictures = "off" is set' in shell("doctor").stdout
    (stocked / "config.toml").write_text('pictures = "yes"')
    assert 'pictures must be "auto"' in shell("doctor", code=1).stdout
