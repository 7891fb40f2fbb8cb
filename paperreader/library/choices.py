"""What the user has chosen in the reader, as the front ends may see it."""

from typing import Generic, TypeVar

from paperreader.store import preferences
from paperreader.store.preferences import Preference, Preferences

T = TypeVar("T")


class Choice(Generic[T]):
    """One stored preference."""

    def __init__(self, stored: Preferences, key: Preference[T]) -> None:
        self._stored = stored
        self._key = key

    def get(self) -> T:
        return self._stored.get(self._key)

    def set(self, value: T) -> None:
        self._stored.set(self._key, value)


class Choices:
    """The preferences that the reader and the shell read and write."""

    def __init__(self, stored: Preferences) -> None:
        self.theme = Choice(stored, preferences.THEME)
        self.one_line = Choice(stored, preferences.ONE_LINE)
        self.translations = Choice(stored, preferences.TRANSLATIONS)
        self.saved_searches = Choice(stored, preferences.SAVED_SEARCHES)
        self.followed = Choice(stored, preferences.FOLLOWED)
