import os
import stat
import sys
import time

import pytest

from paperreader import PaperReaderError
from paperreader.system.files import folder_lock, make_private, stamp_of, write_atomically

needs_modes = pytest.mark.skipif(sys.platform == "win32", reason="needs POSIX modes and links")


def mode_of(path):
    return stat.S_IMODE(path.stat().st_mode)


def test_the_old_file_is_whole_until_the_new_one_is(tmp_path):
    (path := tmp_path / "refs.bib").write_bytes(b"old")

    def pieces():
        yield b"new " * 100_000
        assert path.read_bytes() == b"old"
        yield b"end"

    write_atomically(path, pieces())
    assert path.read_bytes().endswith(b"new end") and list(tmp_path.iterdir()) == [path]


def test_a_write_that_fails_leaves_the_old_file_and_no_draft(tmp_path):
    (path := tmp_path / "refs.bib").write_bytes(b"old")

    def pieces():
        yield b"new"
        raise OSError(28, "No space left on device")

    with pytest.raises(PaperReaderError, match=r"Cannot write .*refs\.bib: No space left"):
        write_atomically(path, pieces())
    assert path.read_bytes() == b"old" and list(tmp_path.iterdir()) == [path]


def test_the_new_text_is_on_the_disk_before_it_gets_the_name(tmp_path, monkeypatch):
    path, synced = tmp_path / "a.txt", []
    monkeypatch.setattr(
        os, "fsync", lambda file: synced.append((os.fstat(file).st_size, path.exists()))
    )
    write_atomically(path, [b"text"])
    assert synced == [(4, False)]


def test_an_existing_file_is_replaced_only_on_request(tmp_path):
    write_atomically(path := tmp_path / "a.txt", [b"first"], overwrite=False)
    with pytest.raises(PaperReaderError, match="exists"):
        write_atomically(path, [b"second"], overwrite=False)
    assert path.read_bytes() == b"first"


def test_only_drafts_that_a_killed_writer_left_are_swept_up(tmp_path):
    old, recent, other = (tmp_path / f".{name}.tmp" for name in ("a.txt.1", "a.txt.2", "b.txt.1"))
    for draft in (old, recent, other):
        draft.touch()
    for draft in (old, other):
        os.utime(draft, (0, time.time() - 120))
    write_atomically(tmp_path / "a.txt", [], sweep=False)
    assert old.exists()
    write_atomically(tmp_path / "a.txt", [])
    assert [old.exists(), recent.exists(), other.exists()] == [False, True, True]


@needs_modes
def test_a_file_keeps_its_mode_and_a_link_stays_a_link(tmp_path):
    (target := tmp_path / "shared.bib").touch()
    target.chmod(0o640)
    (link := tmp_path / "refs.bib").symlink_to(target)
    drafts = []

    def pieces():
        drafts.extend(map(mode_of, tmp_path.glob(".*.tmp")))
        yield b"new"

    write_atomically(link, pieces())
    assert link.is_symlink() and target.read_bytes() == b"new"
    assert (mode_of(target), drafts) == (0o640, [0o600])
    write_atomically(target, [b"secret"], is_private=True)
    assert mode_of(target) == 0o600


@needs_modes
def test_the_home_folder_and_shared_ones_are_never_made_private(tmp_path, monkeypatch):
    modes = {"ours": 0o755, "home": 0o755, "tmp": 0o1777}
    for name, mode in modes.items():
        (tmp_path / name).mkdir()
        (tmp_path / name).chmod(mode)
    monkeypatch.setenv("HOME", str(tmp_path / "home"))
    assert [make_private(tmp_path / name) for name in modes] == [True, True, False]
    assert [mode_of(tmp_path / name) for name in modes] == [0o700, 0o755, 0o1777]
    assert not make_private(tmp_path / "ours") and not make_private(tmp_path / "missing")


def test_a_stamp_changes_with_the_size_and_with_the_time(tmp_path):
    path, stamps = tmp_path / "a.txt", set()
    assert stamp_of(path) is None
    for text, moment in (("a", 1), ("ab", 1), ("ab", 2)):
        path.write_text(text)
        os.utime(path, (0, moment))
        stamps.add(stamp_of(path))
    assert len(stamps) == 3


@needs_modes
def test_a_new_file_is_private_only_on_request(tmp_path):
    (usual := tmp_path / "usual").touch()
    for name, is_private in (("public", False), ("private", True)):
        write_atomically(tmp_path / name, [b"text"], is_private=is_private)
    assert [mode_of(tmp_path / name) for name in ("public", "private")] == [mode_of(usual), 0o600]


@needs_modes
def test_a_pipe_is_written_to_and_not_replaced(tmp_path):
    os.mkfifo(pipe := tmp_path / "pipe")
    with open(os.open(pipe, os.O_RDONLY | os.O_NONBLOCK), "rb") as reader:
        write_atomically(pipe, [b"text"])
        assert reader.read() == b"text" and pipe.is_fifo()


@needs_modes
def test_a_folder_is_locked_only_inside_the_block(tmp_path):
    import fcntl  # Windows has none

    other = os.open(tmp_path, os.O_RDONLY)
    with folder_lock(tmp_path), pytest.raises(BlockingIOError):
        fcntl.flock(other, fcntl.LOCK_EX | fcntl.LOCK_NB)
    fcntl.flock(other, fcntl.LOCK_EX | fcntl.LOCK_NB)
    os.close(other)
