import pytest

from paperreader import PaperReaderError
from paperreader.domain.agenda import naturally
from paperreader.domain.venues import Placement, edition_named, read_placement


@pytest.mark.parametrize(
    ("text", "placement"),
    [
        ("ICLR 2026 Oral", Placement("ICLR", 2026, "oral")),
        ("iclr2026", Placement("ICLR", 2026)),
        ("NIPS 2017", Placement("NeurIPS", 2017)),
        ("ICML'21 spotlight", Placement("ICML", 2021, "spotlight")),
        ("Submitted to ICLR 2026", Placement("ICLR", 2026, "submitted")),
        ("", Placement()),
    ],
)
def test_a_venue_however_it_is_written(text, placement):
    assert read_placement(text) == placement


def test_an_edition_needs_a_known_venue():
    venue, year = edition_named("colm 2025")
    assert (venue.short, year) == ("COLM", 2025)
    with pytest.raises(PaperReaderError):
        edition_named("Ropes 2025")


def test_boards_are_in_order_of_their_numbers():
    boards = ["P3-#1000", "P3-#900", "p3-#95", "P10-#1"]
    assert sorted(boards, key=naturally) == ["p3-#95", "P3-#900", "P3-#1000", "P10-#1"]
