"""How long jobs talk to whoever waits for them."""

from collections.abc import Sequence


class Progress:
    """A progress reporter that does nothing. The reader and the shell each have a subclass."""

    def step(self, label: str, done: float = 0, total: float | None = None) -> None:
        """Report how far the job is."""

    def note(self, message: str) -> None:
        """Tell the user something that is not a failure."""

    def ask(self, question: str) -> str | None:
        """Return the user's answer, or None if there is nobody to ask."""
        return None


SILENT = Progress()


def counted(number: int, noun: str) -> str:
    """Return a text such as "1 paper" or "4,302 papers"."""
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def first_few(names: Sequence[str]) -> str:
    """Return the first three names, and how many more there are."""
    return ", ".join(names[:3]) + (f" and {len(names) - 3:,} more" if names[3:] else "")
