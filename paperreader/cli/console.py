"""What every command shares: opening the library, and printing papers safely."""

import sys
from collections.abc import Iterable, Iterator, Sequence
from contextlib import closing, contextmanager

import click

from paperreader.cite.json_text import as_json, json_text
from paperreader.cite.sharing import Sharing
from paperreader.cli.progress import BAR
from paperreader.domain.model import SIZE
from paperreader.domain.paper import Paper, standing
from paperreader.domain.results import Ranking
from paperreader.library.upkeep import Chore
from paperreader.library.workspace import Workspace
from paperreader.spans import printable
from paperreader.system.errors import PaperReaderError
from paperreader.system.progress import counted
from paperreader.system.settings import Folders, load_settings

_MOST_WARNINGS = 8


def workspace(exchanges_first: bool = True) -> Workspace:
    """Open the library until the command ends."""
    folders = Folders.find()
    try:
        load_settings(folders)
    except PaperReaderError as error:  # few commands need it, so the others go on
        warn([str(error)])
    opened = click.get_current_context().with_resource(_kept_up(folders))
    if exchanges_first:
        # The linked files follow at once, so that they are seen as the other devices left them.
        warn(
            opened.upkeep.catch_up(Chore.EXCHANGE, BAR) + opened.upkeep.catch_up(Chore.LINKED_FILES)
        )
    return opened


@contextmanager
def _kept_up(folders: Folders) -> Iterator[Workspace]:
    """Open the library. The index and the linked files catch up before it is closed."""
    with closing(Workspace(folders)) as opened:
        try:
            yield opened
        finally:
            if not isinstance(sys.exception(), KeyboardInterrupt):
                warn(opened.upkeep.keep_up(BAR))


def indexed_workspace(query: Sequence[str] = ()) -> Workspace:
    """Open the library, and index what this query needs."""
    opened = workspace()
    opened.upkeep.prepare_search(BAR, " ".join(query))
    return opened


def say(message: str) -> None:
    BAR.note(message)


def say_none_found(query: Sequence[str]) -> None:
    say("No paper matches." if query else "No bookmarks yet: see `paperreader bookmark add`.")


def say_what_was_private(sharing: Sharing) -> None:
    if message := sharing.remark("Add --notes to put that in.", "--no-notes leaves that out."):
        say(message)


def say_how_ranked(opened: Workspace, ranking: Ranking) -> None:
    """Tell the user if ranking by meaning would have helped, and could not be used."""
    meaning = opened.meaning
    if ranking is Ranking.TERMS:
        return
    if missing := meaning.missing():
        say(f"Until you run `paperreader model`, words alone rank {counted(missing, 'paper')}.")
    elif not meaning.has_model:
        offer = f"`paperreader model` fetches one ({SIZE}) that adds meaning."
        cause = meaning.model.trouble or "There is no model."
        say(f"{cause} Ranked by words alone. {offer if meaning.can_fetch else ''}")


def warn(messages: Sequence[str], most: int | None = _MOST_WARNINGS) -> None:
    for message in messages[:most]:
        say(f"Warning: {message}")
    if most and len(messages) > most:
        say(f"…and {len(messages) - most:,} more warnings.")


def put(text: str) -> None:
    BAR.pause()
    click.echo(printable(text))


def put_json(value: object) -> None:
    BAR.pause()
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
