"""Downloads the embedding model from Hugging Face."""

import io
import logging
from pathlib import Path
from typing import Any

from paperreader.domain.model import CHECKSUMS, REPOSITORY, REVISION, SIZE, checksum
from paperreader.sources.proxies import usable_proxies
from paperreader.system.errors import PaperReaderError
from paperreader.system.progress import Progress

_LABEL = f"Downloading the model ({SIZE})"


def download_model(folder: Path, progress: Progress) -> None:
    """Fetch whichever of its files are missing or damaged."""
    for name, expected in CHECKSUMS.items():
        path = folder / name
        try:
            if path.is_file() and checksum(path) == expected:
                continue
            progress.step(_LABEL)
            with usable_proxies():
                _fetch(name, folder, progress, afresh=path.exists())
            if checksum(path) != expected:
                path.unlink()
                raise ValueError(f"{name} is not the file that was published")
        except Exception as error:  # The client also raises the errors of its own HTTP library.
            cause = (str(error).splitlines() or [type(error).__name__])[0].split(". ")[0]
            if type(error).__name__ == "LocalEntryNotFoundError":
                cause = "Hugging Face cannot be reached"
            raise PaperReaderError(
                f"Cannot download {REPOSITORY}: {cause.rstrip('.')}. Everything works by words "
                "without it. Try again, or set PAPERREADER_MODEL to a copy of it."
            ) from error


def _fetch(name: str, folder: Path, progress: Progress, afresh: bool) -> None:
    # These are slow to import, and most runs never download the model.
    from huggingface_hub import constants, hf_hub_download
    from tqdm import tqdm

    class Bar(tqdm):  # type: ignore[misc]
        """Passes the download's progress on, and prints nothing."""

        def __init__(self, *given: Any, **named: Any) -> None:
            super().__init__(
                total=named.get("total"), initial=named.get("initial", 0), file=io.StringIO()
            )

        def update(self, n: float = 1) -> None:
            super().update(n)
            progress.step(_LABEL, self.n, self.total)

    constants.HF_HUB_DISABLE_XET = True  # Xet would bypass a mirror and a SOCKS proxy.
    logging.getLogger("huggingface_hub").setLevel(logging.ERROR)
    hf_hub_download(
        REPOSITORY,
        name,
        revision=REVISION,
        local_dir=folder,
        force_download=afresh,
        token=False,
        tqdm_class=Bar,
    )
