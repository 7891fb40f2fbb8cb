"""The arguments and options that several commands take."""

import re
import sys
from collections.abc import Callable, Sequence
from pathlib import Path

import click

from paperreader.text.pasted_ids import split_at_commas

# An OpenReview id, or a word to exclude from a search, may start with a dash.
DASHED_ARGUMENTS = {"ignore_unknown_options": True, "help_option_names": ["--help"]}
# A file that cannot be read is reported by whatever reads it, with its cause.
FILE = click.Path(path_type=Path, readable=False)
FILE_OR_INPUT = click.Path(path_type=Path, readable=False, allow_dash=True)


def refuse_options(
    _context: click.Context, _parameter: click.Parameter, values: Sequence[str]
) -> Sequence[str]:
    for value in values:
        if re.fullmatch(r"--[a-z][a-z-]*(?:=.*)?", value):
            raise click.NoSuchOption(value)
    return values


def _ids(
    context: click.Context, parameter: click.Parameter, values: Sequence[str]
) -> Sequence[str]:
    """Return the ids, with those on standard input in place of "-"."""
    ids: list[str] = []
    for value in refuse_options(context, parameter, values):
        if value != "-":
            ids.append(value)
        elif not context.resilient_parsing:
            ids += input_ids()
    return tuple(ids)


def input_lines() -> list[str]:
    return sys.stdin.buffer.read().decode("utf-8-sig", "replace").splitlines()


def line_start(line: str) -> str:
    """Return the id in a line that `search` printed."""
    return line.strip().partition("  ")[0]


def input_ids() -> list[str]:
    words = (word for line in input_lines() for word in line_start(line).split())
    return [id for word in words for id in split_at_commas(word)]


query_argument = click.argument("query", nargs=-1, callback=refuse_options)
ids_argument = click.argument("ids", metavar="ID...", nargs=-1, required=True, callback=_ids)
json_option = click.option("--json", "as_data", is_flag=True, help="Print JSON.")
limit_option = click.option(
    "--limit", type=click.IntRange(0), default=20, show_default=True, metavar="N", help="0 for all."
)
notes_option = click.option(
    "--notes/--no-notes",
    default=None,
    help="Put in, or leave out, your notes, highlights and tags. By default only the formats that "
    "move a library have them.",
)
force_option = click.option("--force", is_flag=True, help="Overwrite FILE if it exists.")


def dashed_command(example: str) -> Callable[[Callable[..., None]], click.Command]:
    """Declare a command whose arguments may start with a dash."""
    epilog = f"Example: paperreader {example}"
    return click.command(epilog=epilog, context_settings=DASHED_ARGUMENTS)
