"""What Windows does otherwise, as far as it can be simulated."""

import errno
import os
import subprocess
import sys
from contextlib import closing
from pathlib import Path
from types import SimpleNamespace

import pytest

from paperreader.cli import console, root
from paperreader.system import files
from paperreader.system.child import ChildProcess
from paperreader.system.desktop import programs

WINDOWS = SimpleNamespace(platform="win32", stdout=sys.__stdout__)


def has_no_input(_progress):
    return os.path.samestat(os.fstat(0), os.stat(os.devnull))


def test_a_job_does_not_wait_on_its_standard_input():
    with closing(ChildProcess()) as child:
        assert child.call(has_no_input, ())


@pytest.mark.parametrize(
    ("editor", "expected"),
    [
        (r'"C:\My Tools\pad.exe" -w', [r"C:\My Tools\pad.exe", "-w"]),
        (r"C:\Tools\pad#2.exe --title='a b'", [r"C:\Tools\pad#2.exe", "--title=a b"]),
        (r"C:\My Tools\pad.exe", [r"C:\My Tools\pad.exe"]),
        ("code --wait", [r"C:\bin\code.cmd", "--wait"]),
    ],
)
def test_an_editor_as_windows_users_name_it(monkeypatch, editor, expected):
    found = {"code": r"C:\bin\code.cmd", r"C:\My Tools\pad.exe": r"C:\My Tools\pad.exe"}
    started = []

    def run(command):
        started.append(command)
        return SimpleNamespace(returncode=0)

    monkeypatch.setattr(programs, "sys", WINDOWS)
    monkeypatch.setattr(programs.shutil, "which", found.get)
    monkeypatch.setattr(subprocess, "run", run)
    monkeypatch.setenv("EDITOR", editor)
    programs.edit(Path("note.md"))
    assert started == [[*expected, "note.md"]]


def test_a_file_that_is_open_elsewhere_is_replaced_once_it_is_free(monkeypatch, write):
    refusals, replace = [PermissionError()] * 2, Path.replace

    def when_free(draft, target):
        if refusals:
            raise refusals.pop()
        replace(draft, target)

    monkeypatch.setattr(files, "sys", WINDOWS)
    monkeypatch.setattr(Path, "replace", when_free)
    files.write_atomically(path := write("refs.bib", "old"), [b"new"])
    assert path.read_text() == "new"


def test_a_closed_pipe_ends_a_command_quietly(monkeypatch, shell):
    def closed(_):
        raise OSError(errno.EINVAL, "Invalid argument")

    monkeypatch.setattr(root, "sys", WINDOWS)
    monkeypatch.setattr(root.os, "dup2", lambda *_: None)
    monkeypatch.setattr(console, "put", closed)
    assert shell("venues").output == ""
