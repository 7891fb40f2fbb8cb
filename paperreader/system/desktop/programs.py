"""Handing a link, a PDF or a note to another program."""

import os
import re
import shlex
import shutil
import signal
import subprocess
import sys
from contextlib import suppress
from pathlib import Path

from paperreader.system.desktop import has_desktop
from paperreader.system.errors import PaperReaderError, explaining

_PAGE_OPTIONS = {
    **dict.fromkeys(("evince", "papers", "atril", "xreader"), "--page-index"),
    **dict.fromkeys(("okular", "zathura", "sioyek"), "--page"),
}


def open_link(url: str) -> bool:
    """Whether a browser took it."""
    if not re.fullmatch(r"(?i)https?://[^\s\x00-\x1f]+", url):
        raise PaperReaderError("Only http and https links are opened.")
    if not (has_desktop() or os.environ.get("BROWSER")):
        return False
    # Out of process, so that nothing the browser prints lands on the reader's screen.
    script = "import sys, webbrowser; sys.exit(not webbrowser.open(sys.argv[1]))"
    return _started([sys.executable, "-P", "-c", script, url])


def open_file(path: Path) -> bool:
    """Whether the system's viewer took it."""
    if not has_desktop():
        return False
    if sys.platform == "win32":
        with suppress(OSError):
            os.startfile(path)
            return True
        return False
    return _started(["open" if sys.platform == "darwin" else "xdg-open", str(path.absolute())])


def open_at_page(path: Path, page: int) -> bool:
    """Whether the default viewer is one that can be told a page, and took it."""
    try:
        asking = ["xdg-mime", "query", "default", "application/pdf"]
        default = subprocess.run(asking, capture_output=True, text=True, timeout=2).stdout.lower()
    except (OSError, subprocess.SubprocessError):
        return False
    viewer = next((name for name in _PAGE_OPTIONS if name in default and shutil.which(name)), None)
    return bool(viewer) and _started(
        [str(viewer), _PAGE_OPTIONS[str(viewer)], str(page), str(path.absolute())]
    )


def _started(command: list[str]) -> bool:
    quiet = subprocess.DEVNULL
    try:
        process = subprocess.Popen(
            command, stdin=quiet, stdout=quiet, stderr=quiet, start_new_session=True
        )
        return process.wait(timeout=2) == 0
    except subprocess.TimeoutExpired:
        return True  # it stays while its window is open
    except OSError:
        return False


def editor_command() -> str:
    return os.environ.get("VISUAL") or os.environ.get("EDITOR") or ""


def _arguments(editor: str) -> list[str]:
    """Split the editor's command, and find its program, which on Windows may be a .cmd file."""
    if program := shutil.which(editor):  # a path with spaces, and no quotes
        return [program]
    words = shlex.shlex(editor, posix=True)
    words.whitespace_split = True
    words.commenters = ""
    if sys.platform == "win32":
        words.escape = ""
    try:
        first, *rest = words
    except ValueError as error:
        raise PaperReaderError(f"Cannot read EDITOR: {error}.") from error
    return [shutil.which(first) or first, *rest]


def edit(path: Path) -> None:
    """Open a file in the user's editor, and wait until that is closed."""
    if not (editor := editor_command()):
        raise PaperReaderError("Set EDITOR to use your own editor.")
    command = _arguments(editor)
    # ctrl+c reaches both programs, and is meant for the editor. It would inherit SIG_IGN.
    earlier = signal.signal(signal.SIGINT, lambda *_: None)
    try:
        with explaining(f"run {editor}"):
            if subprocess.run([*command, str(path)]).returncode:
                raise PaperReaderError(f"{editor} ended with an error.")
    finally:
        signal.signal(signal.SIGINT, earlier)
