"""The task that the child process of a PDF is given for a picture."""

from pathlib import Path

from paperreader.system.progress import Progress
from paperreader.tui.paper.encoding import Encoded, PictureRequest


def encode_picture(path: Path, request: PictureRequest, _progress: Progress) -> Encoded:
    """Draw a picture. The import is here so that only the child loads pdfium and Pillow."""
    from paperreader.tui.paper.protocols import drawn

    return drawn(path, request)
