import pytest

from paperreader.library.browsing import triage


@pytest.fixture(autouse=True)
def _no_reading_by_the_clock(monkeypatch):
    monkeypatch.setattr(triage, "READING_SECONDS", 10_000)
