"""Downloading a venue in stages: its papers, their ratings, and the model."""

import re
from collections.abc import Awaitable, Callable, Mapping
from dataclasses import dataclass, field
from functools import partial
from itertools import chain
from typing import NamedTuple

from paperreader.domain.model import SIZE
from paperreader.domain.results import Ranking
from paperreader.domain.venues import COPILOT_SIZE, editions
from paperreader.library import jobs
from paperreader.library.ingest.messages import omissions
from paperreader.system.child import CancelledError
from paperreader.system.errors import PaperReaderError
from paperreader.tui.commands import inbox
from paperreader.tui.jobs import DOWNLOADING
from paperreader.tui.parts import Parts
from paperreader.tui.render.captions import offer_of_new
from paperreader.tui.render.items import Item, containing
from paperreader.tui.render.typeset import Paragraph, run
from paperreader.tui.screens.dialog import Sheet, listed
from paperreader.tui.screens.picker import Picker

_CATEGORIES = ("cs.LG", "cs.AI", "cs.CL", "cs.CV", "cs.RO", "stat.ML")
_CATEGORY = re.compile(r"(?i)arxiv:\s*(\S+)|(?:arxiv )?([a-z-]+\.[a-z-]{2,})")
_MORE = "more"
_INBOX = "{key} brings what arXiv has announced since the last time, best first by your bookmarks."


class Stage(NamedTuple):
    """One step of a download."""

    what: str
    detail: str
    # The list to download, and from where. With no name, it is the model.
    name: str = ""
    source: str | None = None


_MODEL = Stage("the model that ranks by meaning", f"Hugging Face, {SIZE}")


@dataclass
class _Plan:
    """The stages of a download that have not ended; the first is under way."""

    stages: list[Stage]
    said: list[str] = field(default_factory=list)
    left_out: list[str] = field(default_factory=list)
    has_failed: bool = False


async def choose(ui: Parts) -> None:
    """Ask what to download, and do it. During a download, ask which stage to skip."""
    if ui.skip_download:
        await ui.skip_download()
    elif callable(stages := await _ask(ui)):
        await stages(ui)
    elif stages:
        plan = _Plan(list(stages))
        ui.skip_download = partial(_skip, ui, plan)
        try:
            await _follow(ui, plan)
        finally:
            ui.skip_download = None
        ui.browser.notice_papers()
        retry = [f"Press {ui.keys.key('download')} to try again."] if plan.has_failed else []
        offer = offer_of_new(ui.listing, ui.keys)
        ui.bar.say(" ".join([*plan.said, *retry, *offer]), plan.has_failed)
        if plan.left_out and len(stages) == 1:
            await ui.runner.ask(Sheet(plan.said[0].rstrip("."), listed(plan.left_out), "tall"))


async def _ask(ui: Parts) -> tuple[Stage, ...] | Callable[[Parts], Awaitable[None]] | None:
    is_first = ui.listing.has_only_starters and not ui.workspace.choices.followed.get()
    chosen = await ui.runner.ask(_picker(ui, is_first))
    return await ui.runner.ask(_picker(ui, False)) if chosen == _MORE else chosen


def _picker(ui: Parts, is_short: bool) -> Picker:
    """A short picker offers only ICLR 2026, until the user types or asks for more."""
    model = (_MODEL,) if ui.workspace.meaning.can_fetch else ()
    followed = ui.workspace.choices.followed.get()
    items = _offers(ui.listing.editions, model, followed)
    # Straight after it was offered, the model is what the user has come for.
    chosen = model if ui.listing.results.ranking is Ranking.WORDS else None
    first = [items[0], Item("Another venue, arXiv, or the model alone…", _MORE)]
    shown = first if is_short and not chosen else items

    def narrow(text: str) -> list[Item]:
        if not text.strip():
            return shown
        if "/" in text:
            stage = Stage("the papers", "OpenReview", text.strip())
            return [Item(stage.name, (stage,), stage.detail)]
        if category := _CATEGORY.fullmatch(text.strip()):
            return _arxiv(category[1] or category[2], followed)
        return containing(items, re.sub(r"(?<=[a-z]{2})(?=\d)", " ", text.lower()))

    def preview(stages: tuple[Stage, ...] | Callable[[Parts], object] | str) -> list[Paragraph]:
        if isinstance(stages, str):
            return [Paragraph([run("Lists all that can be downloaded. Or type a name now.")])]
        if callable(stages):
            return [Paragraph([run(_INBOX.format(key=ui.keys.key("inbox")))])]
        return [
            Paragraph(
                [run(f"{number}. {_sentence(stage.what)}"), run(f" · {stage.detail}", "quiet")]
            )
            for number, stage in enumerate(stages, 1)
        ]

    title = "Download a venue, or type an arXiv category or an OpenReview id"
    return Picker(
        title,
        shown,
        verb="download",
        narrow=narrow,
        preview=preview,
        chosen=chosen,
        size="tall steps",
    )


async def _follow(ui: Parts, plan: _Plan) -> None:
    """Run the stages in order. If one fails the others still run, unless it is the first."""
    again, planned = ui.keys.key("download"), list(plan.stages)
    while plan.stages:
        stage = plan.stages[0]
        place = f"{planned.index(stage) + 1} of {len(planned)} · " if len(planned) > 1 else ""
        if place:
            ui.bar.say(" ".join([*plan.said, f"Now {_named(plan.stages)}. {again} skips a step."]))
        try:
            await _take(ui, stage, place, plan)
        except CancelledError:
            if stage in plan.stages:  # it was not merely skipped
                plan.said.append(f"Cancelled. Press {again} to go on with {stage.what}.")
                return
        except PaperReaderError as error:
            plan.has_failed = True
            if stage is planned[0]:
                other_way = f" Or press {ui.keys.key('import_file')} to import a file."
                raise type(error)(f"{error}{other_way if stage.name else ''}") from error
            plan.said.append(f"Could not get {stage.what}: {error}")
        finally:
            ui.workspace.changes.poll()
        plan.stages = [other for other in plan.stages if other is not stage]


async def _take(ui: Parts, stage: Stage, place: str, plan: _Plan) -> None:
    if not stage.name:
        await ui.jobs.run(DOWNLOADING, jobs.fetch_model, (), prefix=place)
        plan.said.append("The model is here. It reads the papers while you go on.")
        return
    report, notes = await ui.jobs.run(
        DOWNLOADING, jobs.download_list, (stage.name, stage.source), prefix=place
    )
    is_addition = bool(plan.said)
    plan.said += [f"{_sentence(stage.what) if is_addition else stage.name}: {report}.", *notes]
    plan.said += report.acceptances
    if not report.lacks_ratings:  # Paper Copilot may have stood in for the site
        plan.stages = [other for other in plan.stages if other is stage or not other.name]
        plan.left_out += omissions(report)


async def _skip(ui: Parts, plan: _Plan) -> None:
    items = [Item(f"Skip {stage.what}", stage, stage.detail) for stage in plan.stages]
    picker = Picker("A download is under way", items, verb="skip")
    if (stage := await ui.runner.ask(picker)) in plan.stages:
        if stage is plan.stages[0]:
            ui.jobs.cancel(DOWNLOADING)
        plan.stages.remove(stage)
        plan.said.append(f"Skipped {stage.what}.")
        ui.bar.say(plan.said[-1])


def _sentence(text: str) -> str:
    return text[0].upper() + text[1:]


def _named(stages: list[Stage]) -> str:
    return ", then ".join(f"{stage.what} ({stage.detail})" for stage in stages)


def _arxiv(category: str, followed: list[str]) -> list[Item]:
    stage = Stage("the latest announcements", "arXiv, one day", f"arxiv:{category}")
    once = Item(f"arXiv {category}", (stage,), "its latest announcements, once")
    if category.lower() in map(str.lower, followed):
        return [
            once,
            Item(f"Stop following arXiv {category}", partial(inbox.unfollow, category=category)),
        ]
    return [
        Item(
            f"Follow arXiv {category}", partial(inbox.follow, categories=category), "in the inbox"
        ),
        once,
    ]


def _offers(
    here: Mapping[tuple[str | None, int | None], int], model: tuple[Stage, ...], followed: list[str]
) -> list[Item]:
    items = []
    for edition in editions():
        venue, copilot = edition.venue, f"Paper Copilot, {COPILOT_SIZE}"
        count, has_site = here.get((venue.short, edition.year), 0), venue.has_site(edition.year)
        origin = str(venue.site).removeprefix("https://") if has_site else copilot
        papers = Stage("the papers and their authors", origin, edition.name)
        stage = Stage("ratings and keywords", copilot, edition.name, "papercopilot")
        ratings = (stage,) if has_site and venue.copilot else ()
        source = "its own site" if has_site else "Paper Copilot"
        detail = f"{source} · {count:,} here" if count else source
        items.append(Item(str(edition), (papers, *ratings, *model), detail))
        if ratings and count:
            items.append(Item(f"{edition}: add ratings and keywords", ratings, copilot))
    first, *others = (
        _arxiv(category, followed) for category in dict.fromkeys([*followed, *_CATEGORIES])
    )
    news = [Item("The inbox", inbox.open_, ", ".join(followed))] if followed else []
    alone = [Item(_sentence(_MODEL.what), model, _MODEL.detail)] if model else []
    return [*news, items[0], *alone, *first, *items[1:], *chain(*others)]
