"""The list of an index's parts. Replacing this one file is what publishes a build."""

import json
import zlib
from collections.abc import Mapping
from pathlib import Path

from paperreader.system.files import stamp_of, write_atomically

# Raise this whenever analysis, weights or the arrays change: older indexes are then rebuilt.
FORMAT = 3
NAME = "manifest.json"

# For each file of a part: its size, modification time and checksum.
Inventory = dict[str, list[int]]


def _checksum(path: Path) -> int:
    checksum = 0
    with path.open("rb") as source:
        while chunk := source.read(1 << 18):
            checksum = zlib.crc32(chunk, checksum)
    return checksum


def take_inventory(folder: Path) -> Inventory:
    """Describe the files of a part, so that damage to them can be noticed later."""
    return {
        path.relative_to(folder).as_posix(): [stat.st_size, stat.st_mtime_ns, _checksum(path)]
        for path in folder.rglob("*")
        if path.is_file() and (stat := path.stat())
    }


def _is_whole(folder: Path, inventory: Inventory, thorough: bool) -> bool:
    try:
        for name, (size, modified, checksum) in inventory.items():
            stat = (folder / name).stat()
            is_untouched = stat.st_mtime_ns == modified and not thorough
            if stat.st_size != size or not (is_untouched or _checksum(folder / name) == checksum):
                return False
    except OSError:
        return False
    return bool(inventory)


def read_manifest(root: Path, thorough: bool = False) -> dict[str, Inventory]:
    """Return the undamaged parts. Any other counts as missing, and will be built again."""
    try:
        manifest = json.loads((root / NAME).read_bytes())
        segments = manifest["segments"] if manifest["format"] == FORMAT else {}
        return {
            name: inventory
            for name, inventory in segments.items()
            if _is_whole(root / name, inventory, thorough)
        }
    except (OSError, ValueError, KeyError, TypeError, AttributeError):
        return {}


def write_manifest(root: Path, segments: Mapping[str, Inventory]) -> None:
    write_atomically(root / NAME, [json.dumps({"format": FORMAT, "segments": segments}).encode()])


def built_at(root: Path) -> str | None:
    """Return a stamp that changes with each build, or None if there is no index."""
    return stamp_of(f"{root}/{NAME}")
