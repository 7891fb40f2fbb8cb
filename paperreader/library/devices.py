"""Keeping this library the same as those on the user's other devices."""

from datetime import datetime
from pathlib import Path
from typing import NamedTuple

from paperreader.library.changes import Announcer
from paperreader.pairing.exchange import DEVICES, Exchange, Pairing, set_folder
from paperreader.pairing.folder import NEWER, Folder, machine_name
from paperreader.store import Store
from paperreader.store.preferences import UNSETTLED, Memo
from paperreader.system.errors import PaperReaderError, explaining
from paperreader.system.progress import SILENT, Progress, first_few

_TOLD = Memo[list[str]]("pairing-told", [])


class Device(NamedTuple):
    id: str
    name: str
    state: str


class Devices:
    def __init__(self, store: Store, changes: Announcer) -> None:
        self._store, self._changes = store, changes
        self._preferences = store.preferences
        # Why the last exchange did not get through, if it did not.
        self.failure = ""

    @property
    def folder(self) -> str:
        return Pairing.of(self._store).folder

    def would_join(self, folder: Path) -> list[str]:
        """Return the other devices that would get this library, if it were paired through there."""
        if not folder.is_dir() or str(folder.absolute()) == self.folder:
            return []
        others = Folder(folder, Pairing.of(self._store).device).other_devices()
        return [f"{name} ({id})" for id, name in others.items()]

    def pair(self, folder: Path) -> None:
        """Its parent must be there, or else a disk that is not mounted would go unnoticed."""
        with explaining(f"use {folder} as the shared folder"):
            if not folder.is_dir():
                folder.mkdir()
        set_folder(self._store, str(folder.absolute()))

    def stop(self) -> None:
        set_folder(self._store, "")

    def is_quick(self) -> bool:
        """Whether an exchange would take no more than a moment."""
        try:
            return Exchange(self._store, SILENT).is_small()
        except PaperReaderError:
            return True

    def exchange(self, progress: Progress = SILENT) -> list[str]:
        """Returns the warnings that the user has not had. It never fails: changes wait."""
        before = self._store.database.revision("marks")
        try:
            Exchange(self._store, progress).run()
            warnings, self.failure = self._untold(), ""
        except PaperReaderError as error:
            is_missing = not Path(self.folder).is_dir()
            cause = f"The shared folder {self.folder} is not there." if is_missing else str(error)
            warnings = [f"{cause} Changes wait."] if cause != self.failure else []
            self.failure = cause
        if self._store.database.revision("marks") != before:
            self._changes.poll()
        return warnings

    def _untold(self) -> list[str]:
        standing = [*self._clashes(), *self._unsettled(), *self._unread(NEWER)[:1]]
        told = self._preferences.get(_TOLD)
        if standing != told:
            self._preferences.set(_TOLD, standing)
        return [one for one in standing if one not in told]

    def troubles(self) -> list[str]:
        """All that stands, told or not."""
        return [*self._clashes(), *self._unsettled(), *self._unread()]

    def _unread(self, only: str = "") -> list[str]:
        files = self._store.parcels.files().items()
        return [
            f"{Path(self.folder, name)} {one.trouble}."
            for name, one in sorted(files)
            if one.trouble and only in one.trouble
        ]

    def _unsettled(self) -> list[str]:
        papers = self._store.papers.at(self._preferences.get(UNSETTLED))
        keys = first_few([paper.key for paper in papers])
        advice = "Their marks are safe, but another device may show them merged or apart."
        return (
            [f"It stayed unclear which records are one paper: {keys}. {advice}"] if papers else []
        )

    def _clashes(self) -> list[str]:
        return [
            f"The key {key} was handed out for two papers. Here it still cites “{ours.title}”; on "
            f"another device it cites “{theirs.title}”. No manuscript was changed. Before you "
            f"bring one from there, run `paperreader cite {theirs.id}` here, and put that key "
            f"({theirs.key}) in place of {key} in it."
            for key, *rows in self._store.keys.clashes()
            for ours, theirs in [self._store.papers.at(rows)]
        ]

    def all(self) -> list[Device]:
        """This one first."""
        own, others = Pairing.of(self._store).device, self._preferences.get(DEVICES)
        return [Device(own, machine_name(), "this device")] + [
            Device(id, one["name"], f"last change {_when(one['time'])}")
            for id, one in sorted(others.items(), key=lambda pair: -pair[1]["time"])
            if id != own
        ]


def _when(time: int) -> str:
    return f"{datetime.fromtimestamp(time / 1000):%Y-%m-%d %H:%M}"
