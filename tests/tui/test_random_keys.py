"""Seeded bursts of keys and clicks."""

import random
from contextlib import ExitStack
from dataclasses import replace

import pytest
from textual import events

from paperreader.domain.marks import UNMARKED
from paperreader.library.finding.view_types import SearchView
from paperreader.tui.keymap import COMMANDS
from tests.conftest import FUZZ
from tests.locks import write_lock
from tests.programmes import IDS, SCHEDULED
from tests.servers import site_files
from tests.tui.driver import reading

# Within a field, so that no closest papers follow the matches.
QUERIES = [f"abstract:{word}" for word in ("kelp", "flour", "optimization", "gradient")]


class Model:
    """What a user who watches the screen expects, with no queue and no threads."""

    def __init__(self, views):
        self.papers = views.by_row(views.all_rows())
        self.found = {
            one: list(views.results(SearchView(query=one), True).rows) for one in ["", *QUERIES]
        }
        self.marks, self.done, self.undone = {}, [], []
        self.query, self.cursor, self.selected, self.before_search = "", 0, [], None

    @property
    def rows(self):
        return [row for row in self.found[self.query] if not self.of(row).dismissed]

    @property
    def row(self):
        return self.rows[self.cursor] if self.rows else None

    @property
    def targets(self):
        return self.selected or ([self.row] if self.rows else [])

    def of(self, row):
        return self.marks.get(row, UNMARKED)

    def go(self, place, row=None):
        rows = self.rows
        self.cursor = rows.index(row) if row in rows else max(0, min(place, len(rows) - 1))

    def search(self, query):
        if not self.query:
            self.before_search = self.cursor, self.row
        self.query = query
        self.go(*((0,) if query else self.before_search))

    def mark(self, rows, edit):
        above, before = self.rows[: self.cursor], self.marks
        self.marks = before | {row: edit(self.of(row)) for row in rows}
        if changed := [row for row in rows if self.of(row) != before.get(row, UNMARKED)]:
            self.done, self.undone = [*self.done, (changed[0], before)], []
        self.go(len(set(above) & set(self.rows)))

    def mark_targets(self, edit):
        self.mark(self.targets, edit)
        self.selected = []

    def toggle(self, name, switched):
        on = not all(getattr(self.of(row), name) for row in self.targets)
        self.mark_targets(lambda marks: switched(marks, on))

    def reverse(self, source, target):
        if source:
            row, marks = source.pop()
            target.append((row, self.marks))
            self.marks, self.selected = marks, []
            self.go(self.cursor, row)

    def keep(self):
        kept = self.targets
        self.mark_targets(lambda marks: marks.with_bookmark(True))
        while self.row in kept and self.cursor < len(self.rows) - 1:
            self.cursor += 1

    def select_all(self):
        others = [row for row in self.rows if row not in self.selected]
        self.selected = self.selected + others if others else []

    def select(self):
        if row := self.row:
            others = [one for one in self.selected if one != row]
            self.selected = others if row in self.selected else [*others, row]
            self.go(self.cursor + 1)

    def press(self, key):
        {
            "j": lambda: self.go(self.cursor + 1),
            "k": lambda: self.go(self.cursor - 1),
            "G": lambda: self.go(len(self.papers)),
            "b": lambda: self.toggle("bookmarked", lambda marks, on: marks.with_bookmark(on)),
            "x": lambda: self.toggle("dismissed", lambda marks, on: marks.with_dismissal(on)),
            "U": lambda: self.toggle("read", lambda marks, on: replace(marks, read=on)),
            "u": lambda: self.reverse(self.done, self.undone),
            "ctrl+r": lambda: self.reverse(self.undone, self.done),
            "space": self.select,
            "y": self.keep,
            "*": self.select_all,
        }[key]()


def _act(reader, model, chance):
    # Words of letters that would be commands, were they to reach the list.
    word = "".join(chance.choices("xbuj", k=3))
    kind = chance.choices(["key", "search", "clear", "tag", "note"], [12, 2, 1, 1, 1])[0]
    if kind == "key":
        reader.send(key := chance.choice([*"jjjkGbbxxUuuy*", "ctrl+r", "space"]))
        model.press(key)
    elif kind == "search":
        reader.send("/", *(query := chance.choice(QUERIES)), "enter")
        model.search(query)
    elif kind == "clear":
        reader.click(30, 0) if chance.random() < 0.5 else reader.send("/")
        reader.send(*word, "escape")
        model.search("")
    elif kind == "tag" and len(model.targets) == 1:
        reader.send("t", "ctrl+u", *word, "enter")
        model.mark_targets(lambda marks: replace(marks, tags=(word,)))
    elif kind == "note" and model.rows:
        reader.send("n", *word, chance.choice(["ctrl+s", "escape"]))
        model.mark([model.row], lambda marks: replace(marks, note=marks.note + word))


def _click_a_title(reader, model, chance):
    lines = [line[3:18] for line in reader.text.splitlines()]
    titles = [model.papers[row].title[:15] for row in model.rows]
    # One title's second line may start as another title does.
    whole = "\n".join(paper.title for paper in model.papers.values())
    if seen := [one for one in titles if one in lines and whole.count(one) == 1]:
        title = chance.choice(seen)
        reader.click(8, lines.index(title))
        model.go(titles.index(title))


@pytest.mark.parametrize("seed", range(2 * FUZZ))
async def test_the_stored_marks_are_those_that_the_user_saw(workspace, seed):
    chance, model = random.Random(seed), Model(workspace.views)
    async with reading(workspace) as reader:
        for _ in range(6):
            with ExitStack() as stack:
                if chance.random() < 0.6:
                    stack.enter_context(write_lock(workspace.folders.data))
                for _ in range(3):
                    if chance.random() < 0.5:
                        _click_a_title(reader, model, chance)
                    for _ in range(chance.randint(1, 8)):
                        _act(reader, model, chance)
                    await reader.press(saved=False)
                    place = f" {model.cursor + 1} of {len(model.rows)} "
                    assert (place if model.rows else "no papers") in reader.text.splitlines()[0]
                _act(reader, model, chance)  # which the lock's end overtakes
            await reader.press()
            expected = {row: marks for row, marks in model.marks.items() if marks != UNMARKED}
            assert workspace.marks.all() == expected


@pytest.mark.parametrize("seed", range(FUZZ))
@pytest.mark.parametrize("at_conference", [False, True])
async def test_any_keys_at_any_size_leave_a_working_reader(
    workspace, server, shell, at_conference, seed
):
    chance = random.Random(seed)
    # With no way to type a path, every file that this writes lands in the test's own folder.
    keys = [key for command in COMMANDS for key in command.keys]
    keys = [key for key in keys if key not in ("q", "ctrl+q", "ctrl+c", "/", ".")]
    keys += [*'ael"(-*中25', "backspace", "left", *["escape", "enter"] * 5]
    if at_conference:
        server.routes |= site_files(SCHEDULED)
        shell("sync")
        shell("bookmark", "add", *IDS[::3])
        keys += "aaaaaayx"
    async with reading(workspace) as reader:
        for _ in range(40):
            width, height = reader.app.size
            reader.click(chance.randrange(width), chance.randrange(height))
            await reader.press(*chance.choices(keys, k=10))
            if len(reader.app.screen_stack) == 1 and chance.random() < 0.5:
                paste = events.Paste(chance.choice(["kelp", "[/b]\n\x1b[2J"]))
                reader.app.post_message(paste) if chance.random() < 0.5 else reader.send("/")
                await reader.press()
            await reader.pilot.resize_terminal(
                *chance.choice([(20, 5), (79, 9), (80, 24), (170, 50)])
            )
        await reader.pilot.resize_terminal(120, 30)
        await reader.press(*["escape"] * 60, "/", *"otters", "enter")
        assert reader.text.startswith(" / otters ")
