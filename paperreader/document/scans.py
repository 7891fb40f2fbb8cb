"""Recognises the pages that have no readable text."""

import re

from paperreader.document.page import PageLayout

_RARE_SIGN = re.compile(r"""[\x00-\x1f!"#$&'?@\ue000-\uf8ff\ufffd]""")
# Few Chinese texts have any rare characters. If a font's encoding is wrong, about half are rare.
_RARE_CHINESE, _CHINESE = re.compile("[\u3400-\u4dbf]"), re.compile("[\u4e00-\u9fff]")
_WORD = re.compile(r"(?<= )[a-z]{4,}(?= )|[а-я一-鿿]{4}")


def is_scan(page: PageLayout, has_backdrop: bool) -> bool:
    """Whether a page is only a picture, or has fonts that do not say which letters they draw."""
    text = " ".join([line.text for line in page.lines if not line.runs[0].is_inset])
    if (rare := len(_RARE_CHINESE.findall(text))) > 9 and rare * 5 > len(_CHINESE.findall(text)):
        return True
    if len(text) > 600:
        return len(_RARE_SIGN.findall(text)) * 20 > len(text) > 150 * len(_WORD.findall(text))
    if has_backdrop and page.height > page.width and len(page.lines) < 4:
        # A library's stamp in the margin is no text.
        return not any(0.12 < line.baseline / page.height < 0.88 for line in page.lines)
    is_drawn_on = len(page.graphics) > 20 or any(graphic.height > 200 for graphic in page.graphics)
    return (has_backdrop or is_drawn_on) and sum(len(line.text) for line in page.lines) < 6
