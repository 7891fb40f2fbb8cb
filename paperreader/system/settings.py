"""Where things are kept, and config.toml."""

import os
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path

import platformdirs

from paperreader.system.errors import PaperReaderError, explaining

_PACKAGE = Path(__file__).parents[1]
# A wheel carries assets/ inside the package; a checkout has it beside.
ASSETS = _PACKAGE / "assets" if (_PACKAGE / "assets").is_dir() else _PACKAGE.parent / "assets"
# A paper that left sooner could come again with the days that were missed.
_INBOX_DAYS, _FEWEST_INBOX_DAYS = 60, 10


class Folders:
    """The paths of all that the program stores."""

    def __init__(self, data: Path, cache: Path, config: Path) -> None:
        self.data = data
        self.cache = cache
        self.config = config
        self.database = data / "library.sqlite"
        self.backups = data / "backups"
        self.drafts = data / "drafts"
        self.index = cache / "index"
        self.vectors = cache / "vectors"
        self.model = cache / "model"
        self.blocks = cache / "blocks"
        self.texts = cache / "texts"
        self.config_file = config / "config.toml"

    @classmethod
    def find(cls, home: str | os.PathLike[str] | None = None) -> "Folders":
        """Use `home`, or else PAPERREADER_HOME, or else the system's usual folders."""
        if chosen := home or os.environ.get("PAPERREADER_HOME"):
            root = Path(chosen).expanduser().absolute()
            return cls(root, root / "cache", root)
        places = platformdirs.PlatformDirs("paperreader", appauthor=False)
        return cls(places.user_data_path, places.user_cache_path, places.user_config_path)


@dataclass(frozen=True)
class Settings:
    """What config.toml says, with the defaults filled in."""

    pdf_folder: Path
    theme: str | None = None
    keys: Mapping[str, str] = field(default_factory=dict)
    inbox_days: int = _INBOX_DAYS
    pictures: str = "auto"


def load_settings(folders: Folders) -> Settings:
    """Read config.toml. A wrong setting is an error that names it."""
    path = folders.config_file
    values = _read_toml(path) if path.exists() else {}
    theme, keys = values.pop("theme", None), values.pop("keys", {})
    pdf_folder = values.pop("pdf_folder", str(folders.data / "pdfs"))
    days = values.pop("inbox_days", _INBOX_DAYS)
    pictures = values.pop("pictures", "auto")
    if values:
        known = "theme, pictures, pdf_folder, inbox_days and [keys]"
        problem = f"{min(values)!r} is not a setting; there are {known}"
    elif type(days) is not int or not (days == 0 or _FEWEST_INBOX_DAYS <= days < 10**6):
        problem = f"inbox_days must be a number from {_FEWEST_INBOX_DAYS} up, or 0 for ever"
    elif theme is not None and not isinstance(theme, str):
        problem = 'theme must be a name in quotes, such as "dark" or "light"'
    elif pictures not in ("auto", "kitty", "sixel", "off"):
        problem = 'pictures must be "auto", "kitty", "sixel" or "off"'
    elif not isinstance(pdf_folder, str):
        problem = "pdf_folder must be a path in quotes"
    elif not isinstance(keys, dict) or not all(isinstance(key, str) for key in keys.values()):
        problem = '[keys] must hold lines such as bookmark = "w"'
    else:
        folder = folders.config / Path(pdf_folder).expanduser()
        return Settings(folder, str(theme) if theme else None, keys, days, str(pictures))
    raise PaperReaderError(f"In {path}: {problem}.")


def _read_toml(path: Path) -> dict[str, object]:
    import tomllib  # most launches read no TOML

    try:
        with explaining(f"read {path}"):
            return tomllib.loads(path.read_text(encoding="utf-8-sig"))
    except ValueError as error:
        raise PaperReaderError(f"{path} is not valid TOML in UTF-8: {error}.") from error
