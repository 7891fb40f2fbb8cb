"""A newer version migrates the library while the reader is open."""

import pytest

from paperreader.store.database import Database
from paperreader.system.errors import LibraryUpgradedError, PaperReaderError
from tests.tui.driver import reading


def upgrade(patch):
    def refuse(*_, **__):
        raise LibraryUpgradedError("A newer version has the library.")

    for name in vars(Database):
        if not name.startswith("_") and name != "close":
            patch.setattr(Database, name, refuse)


async def test_quitting_prints_the_marks_that_could_not_be_saved(workspace, monkeypatch):
    with pytest.raises(PaperReaderError) as lost:
        async with reading(workspace, size=(120, 12)) as reader:
            first, rows = reader.current, list(reader.listing.rows)
            upgrade(monkeypatch)
            await reader.press("b", "t", *"sea", "enter", "j")
            second = reader.current
            await reader.press("U", "G")
            assert "(cannot be read)" in reader.text
            await reader.press("b", "u", "f", "S", "m", "/", *"tag:s", "tab", "escape", "g")
            assert list(reader.listing.rows) == rows and reader.current == first
    assert f"Your marks on {first} were: bookmarked, #sea." in str(lost.value)
    assert f"Your marks on {second} were: read." in str(lost.value)
