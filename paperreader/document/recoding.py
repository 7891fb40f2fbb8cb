"""Mends the tables by which a PDF's fonts turn their codes into Unicode, in a copy in memory.

A program that saves a paper again, such as macOS's Preview, gives the glyphs of maths new codes and
often a wrong table: σ then reads as ε. Their names stay right, but pdfium does not tell them.

pdfium also ignores a whole table that has a slip, such as a wrong count. 是 then reads as ᱟ.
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
from paperreader.document.unicode_tables import mended_entries, written_table
from paperreader.maths.glyphs import UNKNOWN

if TYPE_CHECKING:
    import pypdf

# These programs keep the codes that the fonts have themselves.
_TEX = re.compile(r"TeX|dvipdfm")
_LARGEST_FILE = 200_000_000
_log = logging.getLogger(__name__)


def mended_copy(pdf: pypdfium2.PdfDocument, path: Path) -> bytes | None:
    """Return the file with new tables for some fonts, or None if it needs none."""
    if _TEX.search(pdf.get_metadata_value("Producer")) or path.stat().st_size > _LARGEST_FILE:
        return None
    import pypdf  # It would slow the opening of all other papers.

    logging.getLogger("pypdf").setLevel(logging.CRITICAL)  # or it writes over the screen
    try:
        reader = pypdf.PdfReader(path)
        if not any(_new_tables(reader)):
            return None
        writer, copy = pypdf.PdfWriter(clone_from=reader), io.BytesIO()
        for font, entries in list(_new_tables(writer)):
            table = pypdf.generic.StreamObject()
            table.set_data(written_table(entries))
            table.indirect_reference = None  # With this, cloning gives it a place in the file.
            font[pypdf.generic.NameObject("/ToUnicode")] = table.clone(writer).indirect_reference
        writer.write(copy)
    except Exception:  # pypdf raises errors of all kinds for files that pdfium can read.
        _log.exception("The fonts of %s could not be read", path)
        return None
    return copy.getvalue()


def _new_tables(pdf: "pypdf.PdfReader | pypdf.PdfWriter") -> Iterator[tuple[Any, dict[str, str]]]:
    """Yield each font that needs a new table, with the entries of that table."""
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
            table: Any = _entry(item, "/ToUnicode")
            if differences and (font.is_maths or font.is_tex_roman):
                yield item, _entries_by_name(differences.get_object())
            elif item.get("/Subtype") == "/Type0" and hasattr(table, "get_data"):
                entries = mended_entries(table.get_data().decode("latin-1"))
                yield from [(item, entries)] if entries else []


def _entry(holder: Any, key: str) -> dict[str, Any]:
    """Return a dictionary within a dictionary. It is empty if there is none."""
    value = holder[key] if key in holder else None  # noqa: SIM401 (`get` follows no reference)
    return value if isinstance(value, dict) else {}


def _entries_by_name(differences: list[int | str]) -> dict[str, str]:
    """Return the entries for the names that only TeX uses. pdfium knows the usual ones itself.

    In the list, each number is the code of the name after it, and the next names count on.
    """
    entries, code = {}, 0
    for item in differences:
        if isinstance(item, str) and (sign := sign_named(item.removeprefix("/"))) != UNKNOWN:
            entries[f"{code:02x}"] = sign.encode("utf-16-be").hex()
        code = code + 1 if isinstance(item, str) else int(item)
    return entries
