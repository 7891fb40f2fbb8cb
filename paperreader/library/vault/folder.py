"""A vault's files: finding our notes wherever the user has moved them, and writing them safely."""

import os
import re
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from itertools import count
from pathlib import Path

from paperreader.library.vault.note_file import paper_in
from paperreader.system.errors import PaperReaderError, explaining
from paperreader.system.files import write_atomically

_LARGEST_NOTE = 20_000_000
# In a file's name, or in a link to it.
_UNSAFE = re.compile(r'[/\\:*?"<>|#^\[\]]|^\.')
_TRIES = 5


def read_note(path: Path) -> str:
    """Bytes that are not UTF-8 go back as they came."""
    with explaining(f"read {path}"):
        if path.stat().st_size > _LARGEST_NOTE:
            raise PaperReaderError(f"{path} is larger than the limit of 20 MB.")
        return path.read_bytes().decode(errors="surrogateescape")


def notes_in(folder: Path) -> Iterator[tuple[Path, str]]:
    """Each of ours with its paper's id. A folder in an Obsidian vault stands for the whole."""
    root = next((one for one in (folder, *folder.parents) if (one / ".obsidian").is_dir()), folder)
    for top in dict.fromkeys((folder, root)):
        for parent, folders, names in os.walk(top):
            folders[:] = [
                one for one in sorted(folders) if one[0] != "." and Path(parent, one) != folder
            ]
            for path in (Path(parent, name) for name in names if name.lower().endswith(".md")):
                with suppress(PaperReaderError):
                    if path.is_file() and (id := paper_in(read_note(path))):
                        yield path, id


def are_in_place(paths: Iterable[str]) -> bool:
    by_folder: dict[str, set[str]] = {}
    for path in paths:
        folder, _, name = path.rpartition(os.sep)
        by_folder.setdefault(folder, set()).add(name)
    with suppress(OSError):
        return all(names.issubset(os.listdir(folder)) for folder, names in by_folder.items())
    return False


def paths_for(folder: Path, key: str) -> Iterator[Path]:
    """KEY.md, and then the names to try if that is somebody else's."""
    name = _UNSAFE.sub("_", key)[:120]
    yield folder / f"{name}.md"
    yield folder / f"{name} (paperreader).md"
    yield from (folder / f"{name} (paperreader {number}).md" for number in count(2))


def rewrite(path: Path, revise: Callable[[str], str]) -> bool:
    """Again, if an editor has saved it meanwhile. Returns whether it changed."""
    for _ in range(_TRIES):
        old = read_note(path) if path.exists() else None
        if (new := revise(old or "")) == old:
            return False
        if old is None or read_note(path) == old:
            data = new.encode(errors="surrogateescape")
            write_atomically(path, [data], overwrite=old is not None, sweep=False)
            return True
    raise PaperReaderError(f"{path} keeps changing, and was left as it is.")
