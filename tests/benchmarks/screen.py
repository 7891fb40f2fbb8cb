"""The real reader through a pseudo-terminal, beside the empty app."""

import sys
from contextlib import contextmanager
from pathlib import Path
from statistics import median

from tests.benchmarks.libraries import add_model
from tests.benchmarks.measures import median_pair, percentile, report, typed_texts
from tests.terminal import READER, Terminal

EMPTY = [sys.executable, str(Path(__file__).with_name("empty_app.py"))]
_LAUNCHES = 15
_PAUSE = 0.04  # of silence, which ends the drawing that a key has caused
_SUBJECTS = ["a language model", "an image classifier", "a robot", "a video generator", "an agent"]
_QUESTIONS = [
    "how can I make {} run faster on a phone",
    "why does {} fail when the data changes",
    "teaching {} new skills without losing old ones",
    "is it possible to tell what {} has memorised",
    "training {} with very few labelled examples",
]


def timed(terminal, key):
    """Return the seconds from a key to the end of all the drawing that it causes."""
    terminal.quiet(_PAUSE)
    return terminal.press(key, settle=2 * _PAUSE)


@contextmanager
def side_by_side(home, **options):
    """Yield the reader and the empty app, both at rest."""
    with Terminal(EMPTY) as empty, Terminal(READER, PAPERREADER_HOME=home, **options) as reader:
        empty.until("pressed 0")
        reader.until("1 of ")
        reader.quiet(1.5)
        yield reader, empty


def beside_echo(reader, empty, keys, share=0.5):
    """Press these keys, each followed by one in the empty app. Return a row's first cells."""
    ours, echoes = zip(*[(timed(reader, key), timed(empty, "j")) for key in keys], strict=True)
    return percentile(ours, share), median(echoes), "echo"


def measure(libraries):
    for size in libraries.sizes:
        home = libraries.copy(size)
        _launches(home, f"{size:,}")
        with side_by_side(home) as (reader, empty):
            report(f"`j`, {size:,}", *beside_echo(reader, empty, "j" * 60), most=2.5)
            _typing(reader, empty, f"{size:,}")
            _reranking(reader, empty, f"{size:,}")
            _memory(reader, empty, f"{size:,}", most=4)
        add_model(home := libraries.copy(size))
        with side_by_side(home) as (reader, empty):
            _questions(reader, empty, f"{size:,}")
            _reranking(reader, empty, f"{size:,}, with the model")
            _memory(reader, empty, f"{size:,}, with the model", most=8)


def _launches(home, size):
    def launch(command, sign):
        with Terminal(command, PAPERREADER_HOME=home) as terminal:
            return terminal.until(sign) - terminal.started

    pairs = [(launch(READER, "1 of "), launch(EMPTY, "pressed 0")) for _ in range(_LAUNCHES)]
    report(f"launch, {size}", *median_pair(pairs), "empty", most=1.6)


def _typing(reader, empty, size):
    reader.press("/")
    letters = "\x15".join(typed_texts(keywords=8, titles=2))  # ctrl+u empties the line
    report(f"a typed letter, p95, {size}", *beside_echo(reader, empty, letters, 0.95), most=8)
    reader.press("\x15\r")


def _reranking(reader, empty, size):
    reader.press("/\x15reward hacking\rbr", until="Recommended")
    pairs = []
    for key in "bxxbx" * 8:
        pairs.append((timed(reader, key), timed(empty, "j")))
        reader.press("j", settle=_PAUSE)
    report(f"a re-rank, {size}", *map(median, zip(*pairs, strict=True)), "echo", most=20)


def _questions(reader, empty, size):
    """Each is pasted, and so waits for both of its rankings."""
    reader.press("/a question that loads the model\r", until="and meaning")
    pairs = []
    for question in (text.format(subject) for text in _QUESTIONS for subject in _SUBJECTS):
        reader.press("/\x15", until=lambda _: "meaning" not in reader.lines[0])
        reader.quiet(_PAUSE)
        pasted = reader.press(f"\x1b[200~{question}\x1b[201~", until="and meaning")
        pairs.append((pasted, timed(empty, "j")))
        reader.press("\r")
    ours, echoes = zip(*pairs, strict=True)
    report(f"a question, p95, {size}", percentile(ours, 0.95), median(echoes), "echo", most=20)


def _memory(reader, empty, size, most):
    megabytes = reader.megabytes(), empty.megabytes()
    report(f"memory after that session, {size}", *megabytes, "empty", most, unit="MB")
