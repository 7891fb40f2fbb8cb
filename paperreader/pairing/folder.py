"""The shared folder. Each device has its own inside it, of files that never change."""

import json
import os
import platform
import re
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from paperreader.spans import one_line
from paperreader.store.database import as_json, storable
from paperreader.store.parcels import Parcel
from paperreader.system.errors import PaperReaderError, explaining
from paperreader.system.files import make_private, remove_if_abandoned, write_atomically

FORMAT = 4
LARGEST = 64_000_000
NEWER = "is from a newer paperreader, and was left alone. Upgrade this one to read it"
_PREFIX = "paperreader-"
_MACHINE = re.compile(rb'"name": ("(?:[^"\\]|\\.)*")')
_OUR_NAME = re.compile(r"\d+-[0-9a-f]{8}\.json")


class File(NamedTuple):
    """One file of the shared folder."""

    path: str
    size: int
    # It changes whenever the file does.
    stamp: str


class Folder:
    """The shared folder, as one device sees it."""

    def __init__(self, path: Path, device: str) -> None:
        self.path = path
        self._device = device
        self._own = _PREFIX + device

    def files(self) -> dict[str, File]:
        """Return all devices' files, by "DEVICE'S FOLDER/NAME". Symbolic links are left out."""
        with explaining(f"read {self.path}"):
            places = [entry for entry in _entries(self.path) if entry.name.startswith(_PREFIX)]
        found = {}
        for place in places:
            with suppress(OSError):  # it is being delivered
                for entry in _entries(place.path) if place.is_dir(follow_symlinks=False) else ():
                    is_ours = ".json" in entry.name and not entry.name.startswith((".", "~"))
                    if is_ours and entry.is_file(follow_symlinks=False):
                        with suppress(OSError):
                            found[storable(f"{place.name}/{entry.name}")] = _file(entry.path)
        return found

    def other_devices(self) -> dict[str, str]:
        """Return the machine's name of each other device that has written here, by its id."""
        names: dict[str, str] = {}
        for name, file in sorted(self.files().items()):
            if (place := name.partition("/")[0]) != self._own:
                id = one_line(place.removeprefix(_PREFIX))
                names[id] = _machine_named_in(file) or names.get(id, "an unknown machine")
        return names

    def own(self, files: Mapping[str, File]) -> list[str]:
        """Return the names of the files that this device wrote, and may replace."""
        parts = (name.partition("/") for name in files)
        return [
            "".join(part) for part in parts if part[0] == self._own and _OUR_NAME.fullmatch(part[2])
        ]

    def write(self, parcels: Sequence[Parcel]) -> tuple[str, File]:
        """Write these parcels to a new file, and return it with its name."""
        name = f"{max(parcel.version for parcel in parcels)}-{os.urandom(4).hex()}.json"
        place = self.path / self._own
        if place.is_symlink():
            raise PaperReaderError(f"{place} is a link, so nothing is written there. Remove it.")
        with explaining(f"write in {place}"):
            place.mkdir(exist_ok=True)
            make_private(place)  # it holds the user's notes
            write_atomically(place / name, self._pieces(parcels), sweep=False)
            return f"{self._own}/{name}", _file(str(place / name))

    def _pieces(self, parcels: Sequence[Parcel]) -> Iterator[bytes]:
        head = {"paperreader_pairing": FORMAT, "device": self._device, "name": machine_name()}
        yield json.dumps(head)[:-1].encode() + b', "parcels": ['
        for place, (name, version, body) in enumerate(parcels):
            line = f'\n{{"name":{as_json(name)},"version":{version},"body":{body}}}'
            yield f"{',' if place else ''}{line}".encode()
        yield b"\n]}\n"

    def remove(self, names: Sequence[str]) -> None:
        """Delete these files, and any half-written one that a kill has left."""
        drafts = (self.path / self._own).glob(".*.json.*.tmp")
        with suppress(OSError):  # they are then read and replaced again
            for path in (self.path / name for name in names):
                path.unlink(missing_ok=True)
            for draft in drafts:
                remove_if_abandoned(draft)


def machine_name() -> str:
    return one_line(platform.node()) or "a device"


def _machine_named_in(file: File) -> str:
    with suppress(OSError, ValueError), open(file.path, "rb") as source:
        if found := _MACHINE.search(source.read(1000)):
            return one_line(json.loads(found[1]))[:80]
    return ""


def _entries(path: Path | str) -> list[os.DirEntry[str]]:
    with os.scandir(path) as entries:
        return list(entries)


def _file(path: str) -> File:
    found = os.stat(path)
    return File(path, found.st_size, f"{found.st_size} {found.st_mtime_ns}")
