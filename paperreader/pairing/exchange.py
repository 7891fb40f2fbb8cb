"""One exchange: take in the files that are new, settle the log, and write what has changed."""

import os
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any, NamedTuple

from paperreader.pairing.folder import NEWER, File, Folder
from paperreader.pairing.preferences import SUBJECT, share_preferences
from paperreader.pairing.reading import read
from paperreader.store import Store
from paperreader.store.parcels import KnownFile, Parcel
from paperreader.store.preferences import PAIRING, Memo
from paperreader.store.replaying import note_unsettled
from paperreader.store.sync.packing import pack
from paperreader.store.sync.placing import Placer
from paperreader.system.progress import Progress

# Papers in one transaction. The user's marks wait for it; with fewer, neighbours replay more often.
_AT_A_TIME = 1500
_FILE_BYTES = 4_000_000
# A parcel is placed, looked at again after the replay, and at worst moved.
_MOST_LOOKS = 6
_SMALL_BYTES, _SMALL_COUNT = 100_000, 40
# For each device in the folder: its machine's "name", and the "time" of its latest change.
DEVICES = Memo[dict[str, dict[str, Any]]]("devices", {})


class Pairing(NamedTuple):
    # Empty once the user has stopped it.
    folder: str = ""
    device: str = ""
    # Where the library lay at its last exchange.
    home: str = ""

    @classmethod
    def of(cls, store: Store) -> "Pairing":
        return cls(**store.preferences.get(PAIRING))


def set_folder(store: Store, folder: str) -> None:
    """With none, stop. What has come from other devices stays."""
    parcels = store.parcels
    with store.database.transaction():
        old = Pairing.of(store)
        store.preferences.set(PAIRING, old._replace(folder=folder)._asdict())
        if not folder:
            parcels.stop_watching()
        elif folder != old.folder:
            parcels.watch()
            parcels.write_all_again()


class Exchange:
    """Two may run at once, and any may be killed: each step leaves work that the next one finds."""

    def __init__(self, store: Store, progress: Progress) -> None:
        self._store, self._progress, self._parcels = store, progress, store.parcels
        self._preferences, self._pairing = store.preferences, Pairing.of(store)

    @property
    def _folder(self) -> Folder:
        return Folder(Path(self._pairing.folder), self._pairing.device)

    def is_small(self) -> bool:
        known, files = self._parcels.files(), self._folder.files()
        size = sum(files[name].size for name in _unread(files, known))
        size += sum(length for _, length in self._parcels.unwritten())
        names, rows = self._parcels.due(_SMALL_COUNT)
        return size < _SMALL_BYTES and len(names) + len(rows) < _SMALL_COUNT

    def run(self) -> None:
        if self._pairing.home != (home := str(self._store.database.path.resolve())):
            self._settle_in(home)
        share_preferences(self._store, self._pairing.device)
        while not self._receive(files := self._folder.files()):
            self._become_new_device()
        share_preferences(self._store, self._pairing.device)
        self._settle()
        self._send(files)

    def _settle_in(self, home: str) -> None:
        """A library that was moved keeps its name. One that is new, or a copy, takes another.

        A copy whose original is on another machine finds that out when it reads the folder.
        """
        if not self._pairing.home or os.path.exists(self._pairing.home):
            self._become_new_device()
            return
        with self._store.database.transaction():
            self._pairing = Pairing.of(self._store)._replace(home=home)
            self._preferences.set(PAIRING, self._pairing._asdict())

    def _become_new_device(self) -> None:
        """This library is a copy of another, or has gone back in time. The old name is theirs."""
        with self._store.database.transaction():
            if (old := Pairing.of(self._store)) == self._pairing:  # or another process has
                self._parcels.forget(old.device)
                self._parcels.watch()
                home = str(self._store.database.path.resolve())
                new = old._replace(device=os.urandom(6).hex(), home=home)
                self._preferences.set(PAIRING, new._asdict())
            self._pairing = Pairing.of(self._store)

    def _receive(self, files: Mapping[str, File]) -> bool:
        """Returns False if another library has written under this device's name."""
        known = self._parcels.files()
        unread = _unread(files, known)
        if gone := known.keys() - (files.keys() - set(unread)):
            with self._store.database.transaction():
                self._parcels.forget_files(gone)
        for done, name in enumerate(unread):
            self._progress.step("Reading the shared folder", done, len(unread))
            with suppress(OSError):  # its device has replaced it, or it is still being fetched
                if not self._take_in(name, files[name]):
                    return False
        return True

    def _take_in(self, name: str, file: File) -> bool:
        delivery = read(file, self._parcels)
        with self._store.database.transaction():
            for parcel in filter(self._parcels.is_news, delivery.parcels):
                if parcel.sender == self._pairing.device:
                    return False
                self._parcels.receive(parcel)
            self._parcels.note_file(name, KnownFile(file.stamp, delivery.trouble))
            self._store.log.advance_clock(delivery.latest)
            devices = self._preferences.get(DEVICES)
            if delivery.latest > devices.get(delivery.device, {}).get("time", 0):
                devices[delivery.device] = {"name": delivery.name, "time": delivery.latest}
                self._preferences.set(DEVICES, devices)
        return True

    def _settle(self) -> None:
        looks, device = Counter[str](), self._pairing.device
        while any(self._parcels.due(1)):
            with self._store.database.transaction():
                names, rows = self._parcels.due(_AT_A_TIME)
                if names:
                    self._progress.step(f"Taking in changes: {len(looks):,} so far")
                    self._parcels.tick_off(names)
                    looks.update(names)
                    self._place(name for name in names if looks[name] <= _MOST_LOOKS)
                    self._give_up_on([name for name in names if looks[name] > _MOST_LOOKS])
                else:
                    pack(self._store, rows, device)
                    self._parcels.tick_off(rows=rows)

    def _place(self, names: Iterable[str]) -> None:
        parcels = filter(None, (self._parcels.get(one) for one in names if SUBJECT not in one))
        Placer(self._store).place(one for one in parcels if one.sender != self._pairing.device)

    def _give_up_on(self, names: list[str]) -> None:
        """Leave these parcels where they are, and have the user told about their papers."""
        changes = (change for name in names for change in self._store.log.of_parcel(name))
        if rows := {change.row for change in changes}:
            note_unsettled(self._store, rows)

    def _send(self, files: Mapping[str, File]) -> None:
        """Write what has changed. Files that hold deleted text are written again without it."""
        known = self._parcels.files()
        own = [name for name in self._folder.own(files) if name in known]
        if unwritten := self._parcels.unwritten():
            taken_in = _to_take_in(own, files, known, sum(length for _, length in unwritten))
            self._write([name for name, _ in unwritten], in_place_of=taken_in)
            own = [name for name in own if name not in taken_in]
        # These get files of their own, so that the next deletion need not rewrite them again.
        if outdated := self._parcels.files_with_deleted_text():
            self._write([], in_place_of=[name for name in outdated if name in own])
            self._parcels.forget_superseded(outdated)

    def _write(self, names: list[str], in_place_of: list[str]) -> None:
        for parcels in self._in_files([*names, *self._parcels.written_in(in_place_of)]):
            name, file = self._folder.write(parcels)
            with self._store.database.transaction():
                self._parcels.note_written(parcels, name)
                self._parcels.note_file(name, KnownFile(file.stamp))
        self._folder.remove(in_place_of)
        self._parcels.forget_superseded(in_place_of)

    def _in_files(self, names: Iterable[str]) -> Iterator[list[Parcel]]:
        parcels, size = list[Parcel](), 0
        for parcel in filter(None, map(self._parcels.get, names)):
            if size > _FILE_BYTES:
                yield parcels
                parcels, size = [], 0
            parcels.append(parcel)
            size += len(parcel.body)
        yield from [parcels] if parcels else []


def _to_take_in(
    own: Iterable[str], files: Mapping[str, File], known: Mapping[str, KnownFile], size: int
) -> list[str]:
    """A new file takes in the damaged ones, and those of about its size, so that few are left."""
    replaced = []
    for name in sorted(own, key=lambda name: files[name].size):
        is_damaged = known[name].trouble not in ("", NEWER)
        if is_damaged or (files[name].size <= 2 * size and not known[name].trouble):
            replaced.append(name)
            size += 0 if is_damaged else files[name].size
    return replaced


def _unread(files: Mapping[str, File], known: Mapping[str, KnownFile]) -> list[str]:
    return [name for name in files if name not in known or known[name].stamp != files[name].stamp]
