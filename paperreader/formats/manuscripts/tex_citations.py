"""The commands that cite, in LaTeX, natbib, biblatex, apacite and csquotes."""

import re

from paperreader.formats.manuscripts.tex_cursor import Cursor

_BIBLATEX_KINDS = "paren|foot|text|smart|super|auto|full|footfull|no|[pf]?note|(?:[pfsta]|ft)?vol"
_STANDARD = re.compile(
    rf"(?i)(?:{_BIBLATEX_KINDS})?cites?|footcitetexts?|bibentry"
    r"|cite(?:al)?[tp]|cite(?:author|fullauthor|year|yearpar|title|date|url|num|[tp]alias)"
    r"|(?:foreign|hyphen|hybrid)?(?:text|block)cquote"
)
# These have "cite" in their names, but take no keys.
_SETTINGS = re.compile(
    r"(?i)style|colou?r|font|format|sep$|delim|command|defcitealias|^citetext|^newcites|^at|@"
    r"|^citeauthoryear|^citename$"
)
# Each of these takes several lists of keys, each with its own notes.
_SEVERAL = re.compile(r"(?i)cite(?:text)?s$")
# In these, a volume or a language stands before the keys.
_HAS_ARGUMENT_FIRST = re.compile(r"(?i)volcite|^(?:foreign|hyphen).*cquote")
_KEY = re.compile(r"[^\s\\#{}~%]+")


def is_standard(name: str) -> bool:
    """Whether this is a citing command of a package. It cites even if it is redefined."""
    return bool(_STANDARD.fullmatch(name))


def is_citing(name: str) -> bool:
    """Whether to take this command for a citation. Journals' classes define many of their own."""
    return is_standard(name) or ("cite" in name.lower() and not _SETTINGS.search(name))


def keys_after(name: str, cursor: Cursor) -> list[str]:
    """Move past the arguments of a citing command, and return each one that lists keys."""
    lists, has_several = [], bool(_SEVERAL.search(name))
    while True:
        cursor.skip_options("[(" if has_several else "[<")
        if _HAS_ARGUMENT_FIRST.search(name):
            cursor.argument()
            cursor.skip_options()
        if (keys := cursor.argument()) is not None:
            lists.append(keys)
        if keys is None or not has_several:
            return lists


def keys_in(listed: str) -> list[str]:
    """Split a list of keys. A star before one joins it to the last, and a lone star means all."""
    keys = (key.strip().lstrip("*") for key in listed.split(","))
    return list(filter(_KEY.fullmatch, keys))
