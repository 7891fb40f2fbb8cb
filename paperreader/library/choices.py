"""What the user has chosen in the reader, as the front ends may see it."""

from typing import Generic, TypeVar

from paperreader.store import preferences
from paperreader.store.preferences import Preference, Preferences

T = TypeVar("T")


class StoredChoice(Generic[T]):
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
        self.theme = StoredChoice(stored, preferences.THEME)
        self.one_line = StoredChoice(stored, preferences.ONE_LINE)
        self.translations = StoredChoice(stored, preferences.TRANSLATIONS)
        self.saved_searches = StoredChoice(stored, preferences.SAVED_SEARCHES)
        self.followed = StoredChoice(stored, preferences.FOLLOWED)
