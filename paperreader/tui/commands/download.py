"""Downloading a venue step by step: its papers, their ratings, and the model."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import NamedTuple

from paperreader.domain.model import SIZE
from paperreader.domain.results import Ranking
from paperreader.domain.venues import COPILOT_SIZE, editions
from paperreader.library import jobs
from paperreader.library.account import omissions
from paperreader.library.browsing.browser import Browser
from paperreader.library.changes import Changes
from paperreader.library.meaning import Meaning
from paperreader.system.errors import PaperReaderError
from paperreader.system.jobs import CancelledError
from paperreader.tui.commands.jobs import DOWNLOADING, Jobs
from paperreader.tui.commands.runner import Runner
from paperreader.tui.render.captions import offer_of_new
from paperreader.tui.render.items import Item, containing
from paperreader.tui.render.keys import Keys
from paperreader.tui.render.typeset import Paragraph, run
from paperreader.tui.screens.dialog import Sheet
from paperreader.tui.screens.picker import Picker
from paperreader.tui.widgets.bars import BottomBar

_CATEGORIES = ("cs.LG", "cs.AI", "cs.CL", "cs.CV", "cs.RO", "stat.ML")
_CATEGORY = re.compile(r"(?i)arxiv:\s*(\S+)|(?:arxiv )?([a-z-]+\.[a-z-]{2,})")


class Step(NamedTuple):
    what: str
    detail: str
    # The list to download, and from where. With no name, it is the model.
    name: str = ""
    source: str | None = None


_MODEL = Step("the model that ranks by meaning", f"Hugging Face, {SIZE}")


@dataclass
class _Run:
    """The steps of a download that have not ended; the first is under way."""

    steps: list[Step]
    said: list[str] = field(default_factory=list)
    left_out: list[str] = field(default_factory=list)
    has_failed: bool = False


@dataclass
class Download:
    browser: Browser
    changes: Changes
    meaning: Meaning
    jobs: Jobs
    runner: Runner
    bar: BottomBar
    keys: Keys
    _run: _Run | None = None

    async def choose(self) -> None:
        if self._run:
            await self._skip(self._run)
        elif steps := await self.runner.ask(self._picker()):
            self._run = current = _Run(list(steps))
            try:
                await self._follow(current)
            finally:
                self._run = None
            self.browser.notice_papers()
            retry = (
                [f"Press {self.keys.key('download')} to try again."] if current.has_failed else []
            )
            self.bar.say(
                " ".join([*current.said, *retry, *offer_of_new(self.browser.listing, self.keys)]),
                current.has_failed,
            )
            if current.left_out and len(steps) == 1:
                lines = [Paragraph([run(line)], hanging=2) for line in current.left_out]
                await self.runner.ask(Sheet(current.said[0].rstrip("."), lines, "tall"))

    def _picker(self) -> Picker:
        model = (_MODEL,) if self.meaning.can_fetch else ()
        items = _offers(self.browser.listing.editions, model)

        def narrow(text: str) -> list[Item]:
            if "/" in text:
                step = Step("the papers", "OpenReview", text.strip())
                return [Item(step.name, (step,), step.detail)]
            if category := _CATEGORY.fullmatch(text.strip()):
                return [_arxiv(category[1] or category[2])]
            return containing(items, re.sub(r"(?<=[a-z]{2})(?=\d)", " ", text.lower()))

        def preview(steps: tuple[Step, ...]) -> list[Paragraph]:
            return [
                Paragraph(
                    [run(f"{number}. {_sentence(one.what)}"), run(f" · {one.detail}", "quiet")]
                )
                for number, one in enumerate(steps, 1)
            ]

        # Straight after it was offered, the model is what the user has come for.
        chosen = model if self.browser.listing.results.ranking is Ranking.WORDS else None
        title = "Download a venue, or type an arXiv category or an OpenReview id"
        return Picker(
            title,
            items,
            verb="download",
            narrow=narrow,
            preview=preview,
            chosen=chosen,
            size="tall steps",
        )

    async def _follow(self, current: _Run) -> None:
        """A step that fails leaves the others their turn, unless it is the first."""
        again, planned = self.keys.key("download"), list(current.steps)
        while current.steps:
            step = current.steps[0]
            place = f"{planned.index(step) + 1} of {len(planned)} · " if len(planned) > 1 else ""
            if place:
                self.bar.say(
                    " ".join([*current.said, f"Now {_named(current.steps)}. {again} skips one."])
                )
            try:
                await self._take(step, place, current)
            except CancelledError:
                if step in current.steps:  # it was not merely skipped
                    current.said.append(f"Cancelled. Press {again} to go on with {step.what}.")
                    return
            except PaperReaderError as error:
                current.has_failed = True
                if step is planned[0]:
                    raise
                current.said.append(f"Could not get {step.what}: {str(error).split('. ')[0]}.")
            finally:
                self.changes.poll()
            current.steps = [one for one in current.steps if one is not step]

    async def _take(self, step: Step, place: str, current: _Run) -> None:
        if not step.name:
            await self.jobs.run(DOWNLOADING, jobs.fetch_model, prefix=place)
            current.said.append("The model is here. It reads the papers while you go on.")
            return
        report, notes = await self.jobs.run(
            DOWNLOADING, jobs.sync, step.name, step.source, prefix=place
        )
        is_addition = bool(current.said)
        current.said += [f"{_sentence(step.what) if is_addition else step.name}: {report}.", *notes]
        if not report.lacks_ratings:  # Paper Copilot may have stood in for the site
            current.steps = [one for one in current.steps if one is step or not one.name]
            current.left_out += omissions(report)

    async def _skip(self, current: _Run) -> None:
        items = [Item(f"Skip {one.what}", one, one.detail) for one in current.steps]
        picker = Picker("A download is under way", items, verb="skip")
        if (step := await self.runner.ask(picker)) in current.steps:
            if step is current.steps[0]:
                self.jobs.cancel(DOWNLOADING)
            current.steps.remove(step)
            current.said.append(f"Skipped {step.what}.")
            self.bar.say(current.said[-1])


def _sentence(text: str) -> str:
    return text[0].upper() + text[1:]


def _named(steps: list[Step]) -> str:
    return ", then ".join(f"{one.what} ({one.detail})" for one in steps)


def _arxiv(category: str) -> Item:
    step = Step("the latest announcements", "arXiv, one day", f"arxiv:{category}")
    return Item(f"arXiv {category}", (step,), "its latest announcements")


def _offers(
    here: Mapping[tuple[str | None, int | None], int], model: tuple[Step, ...]
) -> list[Item]:
    items = []
    for edition in editions():
        venue, copilot = edition.venue, f"Paper Copilot, {COPILOT_SIZE}"
        count, has_site = here.get((venue.short, edition.year), 0), venue.has_site(edition.year)
        origin = str(venue.site).removeprefix("https://") if has_site else copilot
        papers = Step("the papers and their authors", origin, edition.name)
        step = Step("ratings and keywords", copilot, edition.name, "papercopilot")
        ratings = (step,) if has_site and venue.copilot else ()
        source = "its own site" if has_site else "Paper Copilot"
        detail = f"{source} · {count:,} here" if count else source
        items.append(Item(str(edition), (papers, *ratings, *model), detail))
        if ratings and count:
            items.append(Item(f"{edition}: add ratings and keywords", ratings, copilot))
    first, *others = map(_arxiv, _CATEGORIES)
    alone = [Item(_sentence(_MODEL.what), model, _MODEL.detail)] if model else []
    return [items[0], *alone, first, *items[1:], *others]
