"""Help, the palette, themes and leaving."""

import asyncio
from itertools import groupby

from paperreader.spans import Look
from paperreader.tui.keymap import COMMANDS
from paperreader.tui.parts import Parts
from paperreader.tui.render.items import Item, nearest_first
from paperreader.tui.render.typeset import GAP, Paragraph, Run, run
from paperreader.tui.screens.dialog import FirstSteps, Sheet
from paperreader.tui.screens.picker import Picker
from paperreader.tui.theme import THEMES, theme_for

_KEY_COLUMN, _SHORT_COLUMN = 22, 9
_FIRST_STEPS = {
    "Find": {
        "download import_file": "Download ICLR 2026; import your own list or PDFs",
        "search": "Search or ask, in English or Chinese",
        "overview": "See a map of the topics",
    },
    "Choose": {
        "keep dismiss": "Keep or dismiss, and move on",
        "recommend": "Rank the rest by what you have kept",
        "bookmarks": "List what you have kept",
    },
    "Read and cite": {
        "pdf": "Read the whole paper",
        "highlight note": "Highlight a sentence; write a note",
        "copy": "Copy the citation, or a highlight with its page",
    },
    "Anywhere": {
        "back undo": "Go back; undo",
        "palette": "Find any command by name",
        "quit": "Quit. All is saved as you go",
    },
}
_STEPS_IN_A_PAPER = {
    "Move": {
        "down up": "Next and previous sentence",
        "select page_up": "A screen down, or up",
        "next_section previous_section": "Next and previous section",
        "go_to_section search": "The outline, or a page; find",
    },
    "Look": {
        "follow": "Go to the lemma, equation, table or reference that is named",
        "picture viewer": "Enlarge the figure or the page; open the desktop's viewer",
        "zoom": "Show only the text",
    },
    "Keep": {
        "highlight note": "Highlight the sentence; write a note or a comment",
        "copy": "Copy a highlight, a formula or a table; or else the citation",
    },
    "Anywhere": {
        "back": "Go back from a jump, or to the list",
        "palette": "Find any command by name",
    },
}
_QUERIES = {
    "reward hacking": "All the words, with any ending; typos are corrected",
    '"in context" -video': "A phrase; without a word",
    "(DPO OR RLHF) safety": "Either; brackets group",
    "title:agent": "Also abstract: author: keyword: area: venue: tag: note: from:",
    'text:"a phrase"': "Inside your PDFs",
    "rating:>=6 year:2026": "Numbers, also as 5..7",
    "day:fri room:201": "In the programme; also session:",
    "is:oral has:code": "Also is:new is:bookmarked is:unread is:dismissed has:note",
}


async def help_(ui: Parts) -> None:
    steps: list[Paragraph] = []
    for title, entries in (_STEPS_IN_A_PAPER if ui.paper else _FIRST_STEPS).items():
        steps += [GAP, Paragraph([Run(title, look=Look.BOLD)])]
        steps += [
            _entry(
                " ".join(map(ui.keys.key, names.split())), text, _SHORT_COLUMN + 4 * bool(ui.paper)
            )
            for names, text in entries.items()
        ]
    if await ui.runner.ask(
        FirstSteps("In a paper" if ui.paper else "First steps", steps[1:], size="")
    ):
        await ui.runner.ask(Sheet("Help", _every_key(ui)))


def _every_key(ui: Parts) -> list[Paragraph]:
    paragraphs = []
    for group, commands in groupby(COMMANDS, lambda command: command.group):
        paragraphs.append(Paragraph([Run(group.capitalize(), look=Look.BOLD)]))
        paragraphs += [
            *(_entry(ui.keys.all(command.name), command.help) for command in commands),
            GAP,
        ]
    paragraphs += [Paragraph([Run("Counts", look=Look.BOLD)]), _counts(ui), GAP]
    paragraphs.append(Paragraph([Run("Queries", look=Look.BOLD)]))
    return paragraphs + [_entry(*example) for example in _QUERIES.items()]


def _counts(ui: Parts) -> Paragraph:
    down, tags, last = map(ui.keys.key, ("down", "tags", "last"))
    return _entry(f"5{down} 25{tags} 100{last}", "Five down; tag the next 25; go to the 100th")


async def palette(ui: Parts) -> None:
    if ui.app.focused is ui.line:
        ui.panes.focus_list()
    commands = sorted(COMMANDS, key=lambda command: command.group in ("move", "document"))
    commands = [command for command in commands if command.name != "palette"]
    items = [Item(command.help, command.name, ui.keys.all(command.name)) for command in commands]
    items += [Item(f"Theme: {name}", f"theme {name}") for name in THEMES]
    picker = Picker("Commands", items, verb="run", narrow=lambda text: nearest_first(items, text))
    name, _, theme = (await ui.runner.ask(picker) or "").partition(" ")
    if theme:
        await _choose_theme(ui, theme)
    elif name:
        await ui.app.run_action(f"run({name!r})")


async def theme(ui: Parts) -> None:
    await _choose_theme(ui, "light" if ui.app.current_theme.dark else "dark")


async def _choose_theme(ui: Parts, name: str) -> None:
    ui.app.theme = theme_for(name, ui.app.console.color_system)
    await ui.runner.in_turn(lambda: ui.workspace.choices.theme.set(name))


async def layout(ui: Parts) -> None:
    ui.panes.papers.is_one_line = on = not ui.panes.papers.is_one_line
    await ui.runner.in_turn(lambda: ui.workspace.choices.one_line.set(on))


async def translations(ui: Parts) -> None:
    ui.panes.page.shows_translations = on = not ui.panes.page.shows_translations
    ui.bar.say(f"Translations are {'shown' if on else 'hidden'}.")
    await ui.runner.in_turn(lambda: ui.workspace.choices.translations.set(on))


async def cancel(ui: Parts) -> None:
    if text := ui.app.screen.get_selected_text():
        ui.app.clear_selection()
        delivery = await ui.runner.aside(asyncio.to_thread(ui.copy, text))
        ui.bar.say(f"Text {delivery.where}.")
    elif ui.jobs.is_running():
        ui.jobs.cancel()
    else:
        quit_(ui)


def quit_(ui: Parts) -> None:
    ui.app.exit()


def _entry(keys: str, text: str, column: int = _KEY_COLUMN) -> Paragraph:
    return Paragraph([run(f"{keys} ".ljust(column), "accent"), Run(text)], hanging=column)
