"""The names by which a paper calls its figures and tables."""

import re

LABEL = re.compile(
    r"(?:(?i:\b(fig(?:ure)?s?|tab(?:le)?s?|alg(?:o|orithm)?|listing))\.? ?|([图表]|算法) ?)"
    r"((?:[A-Z]\.?)?\d{1,3}(?:[.-]\d{1,2}(?!\d))?|(?<= )[IVX]{1,5}\b)"
)
_NAMES = {
    "f": "Figure", "t": "Table", "a": "Algorithm", "l": "Listing",
    "图": "Figure", "表": "Table", "算": "Algorithm",
}  # fmt: skip


def label_from(found: re.Match[str]) -> str:
    """Return a label in one standard spelling, so that "Fig. 2" finds "FIGURE 2"."""
    return f"{_NAMES[(found[1] or found[2])[0].lower()]} {found[3]}"
