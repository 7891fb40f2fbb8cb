"""A vault's files: finding the notes wherever the user has moved them, and naming new ones."""

import os
import re
from collections.abc import Collection, Iterable, Iterator
from contextlib import suppress
from itertools import count
from pathlib import Path

from paperreader.library.mirrors.mirror import read_text
from paperreader.library.mirrors.vault.note_file import NoteFile
from paperreader.system.errors import PaperReaderError

MOST_MEGABYTES = 20
# In a file's name, or in a link to it.
_UNSAFE = re.compile(r'[/\\:*?"<>|#^\[\]]|^\.')


def marked_note_at(path: Path) -> NoteFile | None:
    """Return the note in a file, if some library has written in it."""
    with suppress(PaperReaderError):
        note = NoteFile(read_text(path, MOST_MEGABYTES) or "") if os.path.isfile(path) else None
        return note if note and note.paper_ids else None
    return None


def notes_in(folder: Path, other_folders: Collection[Path]) -> Iterator[tuple[Path, NoteFile]]:
    """Yield the marked notes in a folder, and in the rest of its Obsidian vault if it is in one.

    The `other_folders` are linked too, and have notes of their own.
    """
    root = next(
        (path for path in (folder, *folder.parents) if (path / ".obsidian").is_dir()), folder
    )
    passed_over = {folder, *other_folders}
    for top in [folder] if root in passed_over else [folder, root]:
        for parent, folders, names in os.walk(top):
            visible = (name for name in sorted(folders) if not name.startswith("."))
            folders[:] = [name for name in visible if Path(parent, name) not in passed_over]
            for path in (Path(parent, name) for name in names if name.lower().endswith(".md")):
                if note := marked_note_at(path):
                    yield path, note


def are_in_place(paths: Iterable[str]) -> bool:
    """Whether all these files still exist."""
    by_folder: dict[str, set[str]] = {}
    for path in paths:
        folder, _, name = path.rpartition(os.sep)
        by_folder.setdefault(folder, set()).add(name)
    with suppress(OSError):
        return all(names.issubset(os.listdir(folder)) for folder, names in by_folder.items())
    return False


def paths_for(folder: Path, key: str) -> Iterator[Path]:
    """Yield KEY.md, and then the names to try if that file is somebody else's."""
    name = _UNSAFE.sub("_", key)[:120]
    yield folder / f"{name}.md"
    yield folder / f"{name} (paperreader).md"
    yield from (folder / f"{name} (paperreader {number}).md" for number in count(2))
