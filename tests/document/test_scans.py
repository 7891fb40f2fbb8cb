import pytest

from paperreader.document.extraction import Contents
from paperreader.document.fonts import Font
from paperreader.document.lines import page_from
from paperreader.document.page import TextRun

HARBOURS = "港口会淤积，所以我们每年测量一次水深，并把结果画成海图。"
WRONG_TABLE = "".join(chr(0x3500 + ord(one) % 0x3000) for one in HARBOURS)


@pytest.mark.parametrize(
    ("text", "is_scan"), [(HARBOURS, False), (f"{HARBOURS}㐂", False), (WRONG_TABLE, True)]
)
def test_chinese_that_its_font_garbles_is_shown_as_a_page(text, is_scan):
    heights = range(100, 400, 14)
    runs = [TextRun(text, Font("Song"), 10, 70, 370, y, y - 8, y + 2, order=y) for y in heights]
    assert page_from(Contents(600, 800, runs, [], [], []), 1).is_scan == is_scan
