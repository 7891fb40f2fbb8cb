import pytest

from paperreader.reader import triage


@pytest.fixture(autouse=True)
def _no_reading_by_the_clock(monkeypatch):
    monkeypatch.setattr(triage, "SEEING_SECONDS", 10_000)
