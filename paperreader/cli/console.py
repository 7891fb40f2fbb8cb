"""What every command shares: the library, progress, and printing papers safely."""

import re
import sys
from collections.abc import Iterable, Iterator, Sequence
from contextlib import closing, contextmanager

import click

from paperreader.cite.json_text import as_json, json_text
from paperreader.domain.model import SIZE
from paperreader.domain.paper import Paper, standing
from paperreader.domain.results import Ranking
from paperreader.library.workspace import Workspace
from paperreader.system.errors import PaperReaderError
from paperreader.system.progress import Progress, counted
from paperreader.system.settings import Folders, load_settings
from paperreader.text.spans import one_line, printable

_MOST_WARNINGS = 8

# An OpenReview id, or a word to exclude from a search, may start with a dash.
DASHED_ARGUMENTS = {"ignore_unknown_options": True, "help_option_names": ["--help"]}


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
    """With those of standard input for "-". What `search` prints after an id is left out."""
    ids: list[str] = []
    for value in refuse_options(context, parameter, values):
        if value != "-":
            ids.append(value)
        elif not context.resilient_parsing:
            ids += input_ids()
    return tuple(ids)


def input_lines() -> list[str]:
    return sys.stdin.buffer.read().decode("utf-8-sig", "replace").splitlines()


def input_ids() -> list[str]:
    starts = (line.strip().partition("  ")[0] for line in input_lines())
    return [id for start in starts for id in start.replace(",", " ").split()]


ids_argument = click.argument("ids", metavar="ID...", nargs=-1, required=True, callback=_ids)
json_option = click.option("--json", "as_data", is_flag=True, help="Print JSON.")
limit_option = click.option(
    "--limit", type=click.IntRange(0), default=20, show_default=True, metavar="N", help="0 for all."
)
force_option = click.option("--force", is_flag=True, help="Overwrite FILE if it exists.")


def workspace() -> Workspace:
    """The library, open until the command ends."""
    folders = Folders.find()
    try:
        load_settings(folders)
    except PaperReaderError as error:  # few commands need it, so the others go on
        warn([str(error)])
    return click.get_current_context().with_resource(_kept_up(folders))


@contextmanager
def _kept_up(folders: Folders) -> Iterator[Workspace]:
    """Whatever a command changes, the index and the linked files follow before it ends."""
    with closing(Workspace(folders, indexes_at_once=True)) as opened:
        try:
            yield opened
        finally:
            if not isinstance(sys.exception(), KeyboardInterrupt):
                with progress_bar() as progress:
                    warnings = opened.upkeep.run(progress)
                warn(warnings)


def indexed_workspace() -> Workspace:
    opened = workspace()
    with progress_bar() as progress:
        opened.prepare(progress)
    return opened


def say(message: str) -> None:
    click.echo(one_line(message), err=True)


def say_how_ranked(opened: Workspace, ranking: Ranking) -> None:
    """Where meaning would have helped, and could not."""
    meaning = opened.meaning
    if ranking is Ranking.TERMS:
        return
    if missing := meaning.missing():
        say(f"Until you run `paperreader model`, words alone rank {counted(missing, 'paper')}.")
    elif not meaning.has_model:
        offer = f"`paperreader model` fetches one ({SIZE}) that adds meaning." * meaning.can_fetch
        say(f"{meaning.trouble or 'There is no model.'} Ranked by words alone. {offer}")


def warn(messages: Sequence[str]) -> None:
    for message in messages[:_MOST_WARNINGS]:
        say(f"Warning: {message}")
    if len(messages) > _MOST_WARNINGS:
        say(f"…and {len(messages) - _MOST_WARNINGS:,} more warnings.")


def put(text: str) -> None:
    click.echo(printable(text))


def put_json(value: object) -> None:
    click.echo(json_text(value))


def put_papers(papers: Iterable[Paper], as_data: bool) -> None:
    if as_data:
        put_json(list(map(as_json, papers)))
    else:
        for paper in papers:
            put(paper_line(paper))


def paper_line(paper: Paper) -> str:
    title = f"(untitled) {paper.title}" if paper.provisional_title else paper.title
    where = f"  [{standing(paper)}]" if standing(paper) else ""
    return f"{paper.id}  {'★ ' if paper.bookmarked else ''}{title}{where}"


class _Bar(Progress):
    """Drawn only on a terminal; in a pipe there are just the notes."""

    def __init__(self) -> None:
        from rich import progress
        from rich.console import Console

        self.display = progress.Progress(
            progress.TextColumn("{task.description}", markup=False),
            progress.BarColumn(),
            progress.TaskProgressColumn(),
            console=Console(stderr=True),
            transient=True,
            redirect_stdout=False,
            redirect_stderr=False,
        )
        self._task = self.display.add_task("", total=None)

    def step(self, label: str, done: float = 0, total: float | None = None) -> None:
        if sys.stderr.isatty():
            self.display.update(
                self._task, description=one_line(label), completed=done, total=total
            )
            self.display.start()

    def pause(self) -> None:
        if self.display.live.is_started:
            self.display.stop()

    def note(self, message: str) -> None:
        self.pause()
        say(message)

    def ask(self, question: str) -> str | None:
        self.pause()
        try:
            return str(click.prompt(question, hide_input=sys.stdin.isatty(), err=True))
        except click.Abort:
            return None


@contextmanager
def progress_bar() -> Iterator[Progress]:
    bar = _Bar()
    try:
        yield bar
    finally:
        bar.pause()
