"""Which segments make up the index. Swapping this one file is what publishes a build."""

import json
import os
import zlib
from collections.abc import Mapping
from pathlib import Path

from paperreader.system.files import write_atomically

# Raise this whenever analysis, weights or the arrays change: older indexes are then rebuilt.
FORMAT = 2
NAME = "manifest.json"

# For each file of a segment: its size, modification time and checksum.
Inventory = dict[str, list[int]]


def _checksum(path: Path) -> int:
    checksum = 0
    with path.open("rb") as source:
        while chunk := source.read(1 << 18):
            checksum = zlib.crc32(chunk, checksum)
    return checksum


def take_inventory(folder: Path) -> Inventory:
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
    """The segments that are whole. Anything else is as good as missing, and will be rebuilt."""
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


def built_at(root: Path) -> int | None:
    """A number that changes with each build."""
    try:
        return os.stat(f"{root}/{NAME}").st_mtime_ns
    except OSError:
        return None
