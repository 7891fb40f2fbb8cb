"""Parsing PDFs, opening one, and moving through it."""

import json
import shutil
import time
import tracemalloc
from contextlib import closing
from statistics import median

import pypdfium2

from paperreader import Library
from paperreader.document.parsing import parse
from tests.benchmarks.measures import report
from tests.benchmarks.screen import EMPTY, timed
from tests.shared import DATA
from tests.terminal import READER, SIXEL, Terminal

PDFS = sorted((DATA / "pdfs").glob("*.pdf"))
_TURNS = 3


def cpu(function, *arguments):
    started = time.process_time()
    function(*arguments)
    return time.process_time() - started


def pages_of(path):
    with closing(pypdfium2.PdfDocument(path)) as pdf:
        return len(pdf)


def bare_text(path):
    with closing(pypdfium2.PdfDocument(path)) as pdf:
        return [page.get_textpage().get_text_range() for page in pdf]


def parsing():
    import pymupdf4llm

    pages = sum(map(pages_of, PDFS))
    ours, bare = map(
        sum, zip(*[(cpu(parse, one), cpu(bare_text, one)) for one in PDFS], strict=True)
    )
    report("a PDF's blocks, a page", ours / pages, bare / pages, "pdfium's text", most=8)
    some = PDFS[1::7]  # the yardstick would take minutes for all
    pymupdf4llm.to_markdown(some[0], pages=[0])
    pairs = [(cpu(parse, one), cpu(pymupdf4llm.to_markdown, one)) for one in some * _TURNS]
    pages = sum(map(pages_of, some)) * _TURNS
    ours, theirs = (sum(times) / pages for times in zip(*pairs, strict=True))
    report("the same", ours, theirs, "pymupdf4llm", least=25)


def joined(paths, count, target):
    with closing(pypdfium2.PdfDocument.new()) as whole:
        for path in paths:
            with closing(pypdfium2.PdfDocument(path)) as pdf:
                whole.import_pages(pdf, list(range(min(len(pdf), count - len(whole)))))
            if len(whole) == count:
                whole.save(target)
                return target
    raise AssertionError("too few pages")


def thesis(scratch):
    """The longer has the same 30 pages ten times."""
    short = joined(PDFS, 30, scratch / "30.pdf")
    long = joined([short] * 10, 300, scratch / "300.pdf")
    before, whole, after = cpu(parse, short), cpu(parse, long), cpu(parse, short)
    report("300 pages, time for a page", whole / 300, (before + after) / 60, "30 pages", most=1.3)
    peaks = []
    for path in (long, short):
        tracemalloc.start()
        pages = parse(path).pages
        peaks.append(tracemalloc.get_traced_memory()[1] / pages / 1e6)
        tracemalloc.stop()
    report("300 pages, memory for a page", *peaks, "30 pages", most=1.3, unit="MB")


def reading(scratch):
    home, path = scratch / "reading", min(PDFS, key=lambda one: abs(pages_of(one) - 20))
    (scratch / "one.json").write_text(json.dumps([{"title": "The yardstick paper"}]))
    with Library.open(home) as library:
        library.import_file(scratch / "one.json")
        (home / "pdfs").mkdir()
        shutil.copy(path, home / "pdfs" / f"{library.search('yardstick')[0].key}.pdf")
    firsts, launches, sign = [], [], f" of {pages_of(path)} · "
    for turn in range(5):
        shutil.rmtree(home / "cache/blocks", ignore_errors=True)
        with Terminal(EMPTY) as empty:
            launches.append(empty.until("pressed 0") - empty.started)
            with Terminal(READER, answers=SIXEL, PAPERREADER_HOME=home) as reader:
                reader.until("1 of ")
                reader.press("/\x15yardstick\r", until="1 of 1 ", settle=1)
                reader.quiet(1)
                firsts.append(reader.press("p", until=sign))
                if turn == 4:
                    reader.until(lambda _: any(home.glob("cache/blocks/*.json")))
                    _in_the_paper(reader, empty, sign)
    report(
        f"`p` on {pages_of(path)} pages",
        median(firsts),
        median(launches),
        "empty's launch",
        most=1.5,
    )


def _in_the_paper(reader, empty, sign):
    pairs = []
    for _ in range(9):
        reader.press("\x1b", until="1 of 1 ")
        reader.quiet(0.4)
        pairs.append((reader.press("p", until=sign), timed(empty, "j")))
    report("the second time", *map(median, zip(*pairs, strict=True)), "echo", most=15)
    reader.press("/Table 1\r", until=lambda _: b"\x1bP" in reader.raw)
    reader.quiet(1)
    pairs = [(timed(reader, "j"), timed(empty, "j")) for _ in range(100)]
    report("`j` beside a picture, median", *map(median, zip(*pairs, strict=True)), "echo", most=2.2)


def measure(scratch):
    parsing()
    thesis(scratch)
    reading(scratch)
