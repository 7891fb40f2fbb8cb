"""The real reader through a pseudo-terminal, beside the empty app."""

import os
import shutil
import sys
import tempfile
from pathlib import Path
from statistics import median

from tests.benchmarks.measures import median_pair, percentile, report, typed_texts
from tests.terminal import READER, Terminal

EMPTY = [sys.executable, str(Path(__file__).with_name("empty_app.py"))]
_LAUNCHES = 25
_PRESSES = 100
PAUSE = 0.08  # a fast typist's time between keys


def _launch(command, sign, home):
    with Terminal(command, PAPERREADER_HOME=home) as terminal:
        return terminal.until(sign) - terminal.started


def timed(terminal, key, pause=PAUSE):
    """From a key to the end of all the drawing that it causes."""
    terminal.quiet(pause)
    return terminal.press(key, settle=pause)


def measure(original, size, is_large):
    with tempfile.TemporaryDirectory() as scratch:
        home = shutil.copytree(original, Path(scratch, "home"))
        os.sync()  # or the launches would wait for the copy to reach the disk
        pairs = [
            (_launch(READER, "1 of ", home), _launch(EMPTY, "pressed 0", home))
            for _ in range(_LAUNCHES)
        ]
        report(f"launch, {size}", *median_pair(pairs), "empty", most=1.4)
        with Terminal(EMPTY) as empty, Terminal(READER, PAPERREADER_HOME=home) as reader:
            empty.until("pressed 0")
            reader.until("1 of ")
            reader.quiet(0.9)
            _keys(reader, empty, size, is_large)


def _keys(reader, empty, size, is_large):
    def beside_echo(keys, share=0.5):
        pairs = [(timed(reader, key), timed(empty, "j")) for key in keys]
        ours, echoes = zip(*pairs, strict=True)
        return percentile(ours, share), median(echoes), "echo"

    def memory(moment):
        most = 4 if is_large else 2.4
        report(
            f"memory after {moment}, {size}",
            reader.megabytes(),
            empty.megabytes(),
            "empty",
            most,
            unit="MB",
        )

    report(f"`j`, median, {size}", *beside_echo("j" * _PRESSES), most=2.2)
    reader.press("/reward hacking\r")
    memory("a search")
    if "model" in size:
        reader.press("/a question that loads the model\r", until="and meaning")
    # ctrl+u empties the line between texts.
    reader.press("/\x15")
    letters = "\x15".join(typed_texts(keywords=8, titles=2))
    report(f"typed letter, p95, {size}", *beside_echo(letters, 0.95), most=6 if is_large else 4.5)
    reader.press("\x15reward hacking\rbr", until="Recommended")
    marks = [pair for key in "bxxbx" * 8 for pair in (key, "j")]
    timings = [(timed(reader, key), timed(empty, "j")) for key in marks][::2]
    ours, echoes = zip(*timings, strict=True)
    report(f"re-rank after a mark, median, {size}", median(ours), median(echoes), "echo", most=10)
    if "model" not in size:
        memory("250 letters and 40 re-ranks")
