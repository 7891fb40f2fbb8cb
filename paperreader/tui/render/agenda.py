"""What an agenda adds to the rows of the list: its days, sessions and warnings."""

from paperreader.domain.agenda import Stop
from paperreader.text.spans import Look
from paperreader.tui.render.typeset import Line, Run, run, wrapped


def headings(stop: Stop, earlier: Stop | None, width: int) -> list[Line]:
    """The lines above a stop, given the one before it."""
    if earlier and earlier.session == stop.session:
        is_first = stop.is_suggestion and not earlier.is_suggestion
        return [[Run(" ╌╌ suggested ".ljust(width, "╌"), "quiet")]] if is_first else []
    titles = [run(str(stop.session), look=Look.BOLD)] if stop.session else []
    if not earlier or earlier.day != stop.day:
        titles.insert(0, run(stop.day, "accent", Look.BOLD))
    lines = [[Run(" "), *line] for title in titles for line in wrapped([title], width - 1)]
    return [[], *lines] if earlier else lines


def warning_lines(stop: Stop, width: int) -> list[Line]:
    return list(wrapped([run(f"! {stop.warning}", "accent")], width)) if stop.warning else []
