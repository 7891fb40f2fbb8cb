"""Checks of the data, index, model, clipboard and terminal, each with what to do."""

import locale
import os
import shutil
import sys
from collections.abc import Iterator
from contextlib import closing
from typing import Literal, NamedTuple

from paperreader.library.finding.meaning import Meaning
from paperreader.library.pdfs.files import absence_of
from paperreader.library.upkeep import Chore
from paperreader.library.workspace import Workspace
from paperreader.system.desktop import has_desktop, is_remote
from paperreader.system.desktop.pictures import asked_now
from paperreader.system.errors import PaperReaderError
from paperreader.system.progress import Progress, counted
from paperreader.system.settings import Folders, load_settings

_LOW_DISK = 200_000_000


class Finding(NamedTuple):
    """One line of the report."""

    verdict: Literal["ok", "note", "fault"]
    subject: str
    detail: str


def examine(folders: Folders, progress: Progress) -> Iterator[Finding]:
    """Run all checks. A damaged index is rebuilt, and a paired library exchanges changes."""
    subject = "data"
    try:
        with closing(Workspace(folders)) as workspace:
            yield from _data(workspace)
            subject = "pairing"
            yield from _pairing(workspace, progress)
            subject = "index"
            indexed = workspace.indexer.update(progress, thorough=True)
            state = (
                f"rebuilt for {counted(indexed, 'paper')}" if indexed else "whole and up to date"
            )
            yield Finding("ok", "index", f"{state}, in {folders.index}")
            subject = "pdfs"
            yield from _pdfs(workspace, progress)
            subject = "model"
            yield _model(workspace.meaning)
    except PaperReaderError as error:
        yield Finding("fault", subject, str(error))
    yield _clipboard()
    yield _terminal()
    yield _pictures(folders)
    yield _openreview()


def _data(workspace: Workspace) -> Iterator[Finding]:
    folders = workspace.folders
    if damage := workspace.store.database.damage():
        raise PaperReaderError(damage)
    if not os.access(folders.data, os.W_OK) or not os.access(folders.database, os.W_OK):
        raise PaperReaderError(
            f"{folders.data} is read-only. Make it writable, or set PAPERREADER_HOME."
        )
    papers, marks = counted(len(workspace.views.all_rows()), "paper"), len(workspace.marks.all())
    yield Finding("ok", "data", f"{papers}, {marks:,} with marks, in {folders.database}")
    if (free := shutil.disk_usage(folders.data).free) < _LOW_DISK:
        yield Finding(
            "note", "disk", f"only {free // 10**6} MB are free. Free some before a download."
        )
    for name in workspace.writing.links.queries():
        if not os.access(os.path.dirname(name), os.W_OK):
            yield Finding(
                "fault", "bib", f"cannot write {name}. Run: paperreader bib --stop {name}"
            )
    for name in workspace.writing.vaults.queries():
        if not os.access(name, os.W_OK):
            yield Finding(
                "fault", "vault", f"cannot write in {name}. Run: paperreader vault --stop {name}"
            )


def _pairing(workspace: Workspace, progress: Progress) -> Iterator[Finding]:
    if workspace.upkeep.is_due(Chore.EXCHANGE):
        devices = workspace.devices
        warnings = devices.exchange(progress)
        troubles = warnings if devices.failure else devices.troubles()
        yield from (Finding("note", "pairing", trouble) for trouble in troubles)
        if not devices.failure:
            count = counted(len(devices.all()), "device")
            yield Finding("ok", "pairing", f"{count}, through {devices.folder}")


def _pdfs(workspace: Workspace, progress: Progress) -> Iterator[Finding]:
    indexed = workspace.indexer.update_texts(progress, thorough=True)
    if texts := workspace.indexer.current.texts.now():
        anew = f" ({indexed:,} anew)" if indexed else ""
        yield Finding("ok", "pdfs", f"{len(texts):,} indexed{anew}, in {workspace.folders.texts}")
    for trouble in texts.troubles:
        yield Finding("note", "pdfs", trouble)
    for path in workspace.pdfs.missing().values():
        yield Finding("note", "pdfs", absence_of(path))


def _model(meaning: Meaning) -> Finding:
    if not meaning.model.can_run:
        return Finding("note", "model", f"{meaning.model.trouble} Everything works by words.")
    if meaning.has_model:
        meaning.model.embedder()
    advice = " Run `paperreader model`." if meaning.can_fetch else ""
    if meaning.model.trouble:
        return Finding("fault", "model", meaning.model.trouble + advice)
    if not meaning.has_model:
        return Finding("note", "model", f"not here, so ranking is by words alone.{advice}")
    if missing := meaning.missing():
        detail = f"no vector yet for {counted(missing, 'paper')}. Run `paperreader model`."
        return Finding("note", "model", detail)
    return Finding("ok", "model", "every paper has its vector")


def _clipboard() -> Finding:
    has_helper = sys.platform in ("win32", "darwin") or any(
        map(shutil.which, ("xclip", "xsel", "wl-copy"))
    )
    if has_desktop() and has_helper and not is_remote():
        return Finding("ok", "clipboard", "the desktop's, through pyperclip")
    route = "tmux's buffer and the terminal" if os.environ.get("TMUX") else "the terminal"
    advice = (
        "Install xclip or wl-clipboard, or allow" if has_desktop() else "If pasting fails, allow"
    )
    return Finding(
        "note", "clipboard", f"copies go to {route}. {advice} OSC 52 in the terminal's settings."
    )


def _terminal() -> Finding:
    columns, lines = shutil.get_terminal_size()
    encoding = locale.getpreferredencoding(False)
    if os.environ.get("TERM") == "dumb":
        return Finding("note", "terminal", "TERM is dumb. Use a full terminal for the reader.")
    if sys.platform != "win32" and encoding.lower().replace("-", "") != "utf8":
        return Finding("note", "terminal", f"its encoding is {encoding}. Set LANG=C.UTF-8.")
    if columns < 80 or lines < 24:
        return Finding("note", "terminal", f"{columns}×{lines}. Widen it to 80×24 for two panes.")
    return Finding("ok", "terminal", f"{columns}×{lines}")


def _pictures(folders: Folders) -> Finding:
    try:
        setting = load_settings(folders).pictures
    except PaperReaderError:  # That is a finding of its own.
        setting = "auto"
    support = asked_now(setting)
    if protocol := support.display.protocol:
        return Finding("ok", "pictures", f"{protocol}, since {support.reason}")
    advice = 'To choose, set pictures = "sixel" or "kitty" in config.toml.'
    return Finding("note", "pictures", f"none, since {support.reason}. {advice}")


def _openreview() -> Finding:
    if not os.environ.get("OPENREVIEW_USERNAME"):
        return Finding("note", "reviews", "may need OPENREVIEW_USERNAME and OPENREVIEW_PASSWORD.")
    return Finding("ok", "reviews", "a login is set")
