"""The embedding model on this machine, if there is one that works."""

import os
import threading
from functools import cached_property
from importlib.util import find_spec
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from paperreader.domain.model import CHECKSUMS, checksum
from paperreader.system.files import stamp_of

if TYPE_CHECKING:
    from paperreader.index.embedder import Embedder

_NO_RUNTIME = (
    "Ranking by meaning needs onnxruntime and tokenizers, which are not both installed: "
    "some systems have no build of them."
)


class _Checked(NamedTuple):
    stamp: object
    # Tells this model's vectors from another's. Empty if it cannot be used.
    name: str = ""
    trouble: str = ""


class Model:
    def __init__(self, downloaded: Path) -> None:
        own = os.environ.get("PAPERREADER_MODEL")
        self.is_users = bool(own)
        self.folder = Path(own).expanduser() if own else downloaded
        self._checking, self._loading = threading.Lock(), threading.Lock()
        self._checked = _Checked(stamp=False)
        self._embedder: Embedder | None = None

    @cached_property
    def can_run(self) -> bool:
        return all(map(find_spec, ("onnxruntime", "tokenizers")))

    @property
    def is_present(self) -> bool:
        return self.can_run and self.stamp() is not None

    @property
    def name(self) -> str:
        return self._check().name

    @property
    def trouble(self) -> str:
        """Why a model that should be here cannot be used."""
        return self._check().trouble

    @property
    def is_loaded(self) -> bool:
        return self._embedder is not None

    def embedder(self) -> "Embedder | None":
        """Loaded on first use, which takes about a third of a second."""
        with self._loading:
            checked = self._check()
            if checked.name and self._embedder is None:
                try:
                    from paperreader.index.embedder import Embedder

                    self._embedder = Embedder(self.folder)
                except Exception as error:  # neither library has a class of its own for these
                    cause = str(error).partition("\n")[0][:200].rstrip(".")
                    self._checked = _Checked(checked.stamp, trouble=self._broken(cause))
            return self._embedder

    def stamp(self) -> object:
        """Return a value that changes with the model's files, or None if one is missing."""
        stamps = [stamp_of(f"{self.folder}/{name}") for name in CHECKSUMS]
        return stamps if all(stamps) else None

    def _check(self) -> _Checked:
        with self._checking:
            if (stamp := self.stamp()) != self._checked.stamp:
                self._checked, self._embedder = self._examine(stamp), None
            return self._checked

    def _examine(self, stamp: object) -> _Checked:
        if not self.can_run:
            return _Checked(stamp, trouble=_NO_RUNTIME)
        if stamp is None:
            lack = self._broken(f"it needs {' and '.join(CHECKSUMS)}")
            return _Checked(stamp, trouble=lack if self.is_users else "")
        try:
            sums = {name: checksum(self.folder / name) for name in CHECKSUMS}
        except OSError as error:
            return _Checked(stamp, trouble=self._broken(error.strerror))
        if sums != CHECKSUMS and not self.is_users:
            return _Checked(stamp, trouble=self._broken("it is damaged"))
        return _Checked(stamp, name="".join(one[:8] for one in sums.values()))

    def _broken(self, cause: object) -> str:
        place = f"PAPERREADER_MODEL ({self.folder})" if self.is_users else self.folder
        return f"The model in {place} cannot be used: {cause}."
