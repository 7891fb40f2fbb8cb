"""What the reader remembers for the user: the theme, what is shown, and searches."""

from paperreader.store.preferences import NEWS, Preferences

_MOST_SEARCHES = 100


class Habits:
    def __init__(self, preferences: Preferences) -> None:
        self._preferences = preferences

    @property
    def theme(self) -> str:
        return str(self._preferences.get("theme", ""))

    def choose_theme(self, name: str) -> None:
        self._preferences.set("theme", name)

    @property
    def shows_translations(self) -> bool:
        return bool(self._preferences.get("translations", True))

    def show_translations(self, on: bool) -> None:
        self._preferences.set("translations", on)

    @property
    def has_one_line_rows(self) -> bool:
        return bool(self._preferences.get("one_line", False))

    def use_one_line_rows(self, on: bool) -> None:
        self._preferences.set("one_line", on)

    @property
    def has_news(self) -> bool:
        """Whether papers have come since the user began to bookmark, and were not yet ranked."""
        return bool(self._preferences.recalled(NEWS, False))

    def settle_news(self) -> None:
        self._preferences.remember(NEWS, False)

    @property
    def saved_searches(self) -> list[str]:
        return list(self._preferences.get("saved_searches", []))

    def save_search(self, query: str, on: bool = True) -> None:
        others = [one for one in self.saved_searches if one != query]
        self._preferences.set("saved_searches", others + [query] * on)

    @property
    def searches(self) -> list[str]:
        """The oldest first."""
        return list(self._preferences.get("history", []))

    def remember_search(self, query: str) -> None:
        others = [one for one in self.searches if one != query]
        self._preferences.set("history", [*others, query][-_MOST_SEARCHES:])
