"""What a formula is made of on a page: glyphs, and horizontal rules."""

from dataclasses import dataclass
from enum import Enum
from typing import NamedTuple

# This stands for a glyph that cannot be named.
UNKNOWN = "\ufffd"
# TeX builds these from parts, for which Unicode has no character.
MAPS_TO_BAR, HOOK, STROKE = "\ue000", "\ue001", "\u0338"
ROOT_BOTTOM, ROOT_STEM = "⎷", "\ue002"
# The ends of a horizontal brace, named by their corners.
BRACE_TIPS = "╭╮╰╯"


class Face(Enum):
    """The alphabet of a letter. The value names the commands that select it."""

    ITALIC = ""
    UPRIGHT = "mathrm"
    BOLD = "mathbf"
    BOLD_ITALIC = "boldsymbol"
    SCRIPT = "mathcal"
    BOLD_SCRIPT = "boldsymbol mathcal"
    BLACKBOARD = "mathbb"
    FRAKTUR = "mathfrak"
    SANS = "mathsf"
    MONO = "mathtt"


@dataclass(frozen=True, slots=True)
class Glyph:
    """One character on a page. Distances are in points, and y grows downwards."""

    char: str
    face: Face
    size: float
    left: float
    right: float
    baseline: float
    top: float
    bottom: float
    # A big operator, a root or a tall bracket is placed by its ink. Its baseline means nothing.
    is_large: bool = False


class Rule(NamedTuple):
    """A thin horizontal line, such as a fraction's bar."""

    left: float
    right: float
    y: float
    # How many text objects of the page are drawn before it.
    order: int = 0
