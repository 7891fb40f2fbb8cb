"""Mends the maths fonts of a PDF that another program, such as macOS's Preview, has saved again.

Such a program gives the glyphs new codes, and often a wrong table from those codes to Unicode: σ
then reads as ε. The glyphs' names stay right, but pdfium does not tell them. So a copy of the file
is made in memory, with new tables that are written from the names.
"""

import io
import logging
import re
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Any

import pypdfium2

from paperreader.document.fonts import Font
from paperreader.document.glyph_names import sign_named
from paperreader.maths.glyphs import UNKNOWN

if TYPE_CHECKING:
    import pypdf

# These programs keep the codes that the fonts have themselves.
_TEX = re.compile(r"TeX|dvipdfm")
_LARGEST_FILE = 200_000_000
_log = logging.getLogger(__name__)


def mended_copy(pdf: pypdfium2.PdfDocument, path: Path) -> bytes | None:
    """Return the file with new tables for its maths fonts, or None if it needs none."""
    if _TEX.search(pdf.get_metadata_value("Producer")) or path.stat().st_size > _LARGEST_FILE:
        return None
    import pypdf  # It would slow the opening of all other papers.

    logging.getLogger("pypdf").setLevel(logging.CRITICAL)  # or it writes over the screen
    try:
        reader = pypdf.PdfReader(path)
        if not any(_recoded_fonts(reader)):
            return None
        writer, copy = pypdf.PdfWriter(clone_from=reader), io.BytesIO()
        for font, names in list(_recoded_fonts(writer)):
            table = pypdf.generic.StreamObject()
            table.set_data(_unicode_table(names))
            font[pypdf.generic.NameObject("/ToUnicode")] = writer._add_object(table)
        writer.write(copy)
    except Exception:  # pypdf raises errors of all kinds for files that pdfium can read.
        _log.exception("The fonts of %s could not be read", path)
        return None
    return copy.getvalue()


def _recoded_fonts(
    pdf: "pypdf.PdfReader | pypdf.PdfWriter",
) -> Iterator[tuple[Any, dict[int, str]]]:
    """Yield each of TeX's fonts that has new codes, with the name of each such code."""
    holders: list[Any] = list(pdf.pages)
    seen: set[int] = set()
    while holders:
        resources = _entry(holders.pop(), "/Resources")
        for item in (*_entry(resources, "/Font").values(), *_entry(resources, "/XObject").values()):
            if id(item := item.get_object()) in seen:
                continue
            seen.add(id(item))
            holders.append(item)
            font = Font.named(str(item.get("/BaseFont", "")).removeprefix("/"))
            differences = _entry(item, "/Encoding").get("/Differences")
            if differences and (font.is_maths or font.is_tex_roman):
                yield item, dict(_names(differences.get_object()))


def _entry(holder: Any, key: str) -> dict[str, Any]:
    """Return a dictionary within a dictionary. It is empty if there is none."""
    value = holder[key] if key in holder else None  # noqa: SIM401 (`get` follows no reference)
    return value if isinstance(value, dict) else {}


def _names(differences: list[int | str]) -> Iterator[tuple[int, str]]:
    """Read a list in which each number is the code of the name after it, and the next count on."""
    code = 0
    for item in differences:
        if isinstance(item, str):
            yield code, item.removeprefix("/")
        code = code + 1 if isinstance(item, str) else int(item)


def _unicode_table(names: dict[int, str]) -> bytes:
    """Write the table for the names that only TeX uses. pdfium knows the usual ones itself."""
    signs = {code: sign_named(name) for code, name in names.items() if code < 256}
    entries = [
        f"1 beginbfchar <{code:02x}> <{sign.encode('utf-16-be').hex()}> endbfchar"
        for code, sign in signs.items()
        if sign != UNKNOWN
    ]
    return "\n".join(["begincmap", *entries, "endcmap"]).encode()
