"""The themes, and the style of each role that text can have."""

from dataclasses import replace
from functools import cache
from pathlib import Path
from typing import Literal, NamedTuple

from rich.style import Style
from textual.color import Color
from textual.theme import BUILTIN_THEMES, Theme

from paperreader.spans import Look
from paperreader.system.errors import PaperReaderError

Role = Literal["text", "read", "quiet", "rule", "accent", "match", "selected", "cursor"]

_UNDERLINED = Look.UNDERLINE | Look.LINK | Look.HIGHLIGHT


class _Palette(NamedTuple):
    paper: str
    cursor: str
    text: str
    # The title of a paper that has been read.
    read: str
    quiet: str
    rule: str
    accent: str


_OURS = {
    "dark": _Palette("#16181d", "#262a33", "#e2e0d9", "#9c9ea3", "#7f8591", "#3a3f4a", "#e2b05e"),
    "light": _Palette("#faf8f2", "#ece7d9", "#1f1f24", "#62615f", "#76736b", "#cfcabb", "#9a4f0b"),
}


def _theme(name: str, palette: _Palette) -> Theme:
    return Theme(
        name=name,
        dark=name == "dark",
        primary=palette.accent,
        accent=palette.accent,
        foreground=palette.text,
        background=palette.paper,
        surface=palette.paper,
        panel=palette.cursor,
    )


def _terminal_theme(shade: str, accent: str) -> Theme:
    stock = BUILTIN_THEMES[f"ansi-{shade}"]
    return replace(stock, name=f"terminal-{shade}", primary=accent, accent=accent)


THEMES = {
    theme.name: theme
    for theme in (
        *(_theme(name, palette) for name, palette in _OURS.items()),
        # It may be a white terminal. Magenta can be read there too, and yellow cannot.
        _terminal_theme("dark", "ansi_magenta"),
        _terminal_theme("light", "ansi_blue"),
        *BUILTIN_THEMES.values(),
    )
}


def check_theme(name: str | None, source: Path) -> None:
    if name is not None and name not in THEMES:
        raise PaperReaderError(f"In {source}: theme must be one of {', '.join(THEMES)}.")


def theme_for(name: str, colour_system: str | None) -> str:
    """Return the theme to use. With only 16 colours it is the terminal's own."""
    theme = THEMES.get(name, THEMES["dark"])
    if colour_system == "standard":
        return "terminal-dark" if theme.dark else "terminal-light"
    return theme.name


@cache
def _palette(name: str) -> _Palette:
    if name in _OURS:
        return _OURS[name]
    theme = THEMES[name]
    if theme.ansi:
        accent = str(theme.accent).removeprefix("ansi_")
        return _Palette("default", "default", "default", "dim", "dim", "dim", accent)
    colours = theme.to_color_system().generate()
    paper, text, accent_colour = (
        Color.parse(colours[role]) for role in ("background", "foreground", "text-accent")
    )
    cursor, *greys = (paper.blend(text, share).hex6 for share in (0.09, 0.7, 0.58, 0.22))
    read, quiet, rule = greys
    return _Palette(paper.hex6, cursor, text.hex6, read, quiet, rule, accent_colour.hex6)


@cache
def style_of(theme: str, role: Role, look: Look = Look.PLAIN, on_cursor: bool = False) -> Style:
    palette = _palette(theme)
    is_match = role == "match"
    on_cursor, named = on_cursor or role == "cursor", "text" if role == "cursor" else role
    colour = palette.accent if role in ("match", "selected") else getattr(palette, named)
    ground = palette.cursor if on_cursor or look & (Look.CODE | Look.CURSOR) else palette.paper
    if Look.HIGHLIGHT in look and ground != "default":
        ground = Color.parse(ground).blend(Color.parse(palette.accent), 0.22).hex6
    return Style.parse(colour) + Style(
        bgcolor=ground,
        bold=Look.BOLD in look or is_match,
        italic=Look.ITALIC in look,
        underline=bool(look & _UNDERLINED) or (is_match and Look.BOLD in look),
        reverse=role == "selected",
    )
