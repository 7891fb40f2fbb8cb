"""Parsing PDFs, opening one, moving through it, and searching inside many."""

import json
import random
import shutil
import time
from contextlib import closing
from statistics import median

import pypdfium2

from paperreader import Library
from paperreader.document.parsing import parse
from tests.benchmarks.libraries import SMALL
from tests.benchmarks.measures import percentile, report, shell
from tests.benchmarks.screen import EMPTY, beside_echo, side_by_side, timed
from tests.shared import DATA
from tests.terminal import SIXEL, Terminal

PDFS = sorted((DATA / "pdfs").glob("*.pdf"))
_OWN_PDFS = 500
_QUERIES = (
    "gradient", '"learning rate"', '"of the model"', "(causal graph bound)",
    '"we show that the" -text:speaker', "quantization text:memory", "Markov",
)  # fmt: skip


def measure(libraries):
    _parsing()
    _ten_times_the_pages(libraries.new_folder())
    _reading(libraries.new_folder())
    _searching(libraries.copy(SMALL), libraries.new_folder())


def _cpu(function, *arguments):
    started = time.process_time()
    function(*arguments)
    return time.process_time() - started


def _pages_of(path):
    with closing(pypdfium2.PdfDocument(path)) as pdf:
        return len(pdf)


def _parsing():
    import pymupdf4llm

    some = PDFS[1::7]  # the yardstick would take minutes for all
    pymupdf4llm.to_markdown(some[0], pages=[0])
    parse(some[0], 1)
    pairs = [(_cpu(parse, path), _cpu(pymupdf4llm.to_markdown, path)) for path in some]
    ours, theirs = (sum(times) / sum(map(_pages_of, some)) for times in zip(*pairs, strict=True))
    report("a PDF's blocks, a page", ours, theirs, "pymupdf4llm", least=15)


def _joined(paths, count, target):
    with closing(pypdfium2.PdfDocument.new()) as whole:
        for path in paths:
            with closing(pypdfium2.PdfDocument(path)) as pdf:
                whole.import_pages(pdf, list(range(min(len(pdf), count - len(whole)))))
            if len(whole) == count:
                whole.save(target)
                return target
    raise AssertionError("too few pages")


def _ten_times_the_pages(folder):
    short = _joined(PDFS, 30, folder / "30.pdf")
    long = _joined([short] * 10, 300, folder / "300.pdf")
    before, whole, after = _cpu(parse, short), _cpu(parse, long), _cpu(parse, short)
    report("one page of 300", whole / 300, (before + after) / 60, "of 30", most=1.5)


def _reading(folder):
    home, path = folder / "home", min(PDFS, key=lambda pdf: abs(_pages_of(pdf) - 20))
    (folder / "one.json").write_text(json.dumps([{"title": "The yardstick paper"}]))
    with Library.open(home) as library:
        library.import_file(folder / "one.json")
        (home / "pdfs").mkdir()
        shutil.copy(path, home / "pdfs" / f"{library.search('yardstick')[0].key}.pdf")
    firsts, launches = [], []
    for turn in range(5):
        with Terminal(EMPTY) as empty:
            launches.append(empty.until("pressed 0") - empty.started)
        with side_by_side(home, answers=SIXEL) as (reader, empty):
            reader.press("/\x15yardstick\r", until="1 of 1 ")
            reader.quiet(2)  # by now the PDF is indexed, which has cached its blocks
            shutil.rmtree(home / "cache/blocks", ignore_errors=True)
            firsts.append(reader.press("p", until=f" of {_pages_of(path)} · "))
            if turn == 4:
                reader.until(lambda _: "Reading the rest" not in reader.text)
                reader.press("/Table 1\r", until=lambda _: b"\x1bP" in reader.raw)
                reader.quiet(1)
                report("`j` in a paper", *beside_echo(reader, empty, "j" * 60), most=2.5)
    report("`p` to its first screen", median(firsts), median(launches), "empty's launch", most=1.5)


def _searching(home, folder):
    """Each PDF has 14 pages, drawn from the real ones."""
    sources, chance = list(map(pypdfium2.PdfDocument, PDFS)), random.Random(1)
    entries = []
    for number in range(_OWN_PDFS):
        with closing(pypdfium2.PdfDocument.new()) as pdf:
            for source in chance.sample(sources, 7):
                start = chance.randrange(len(source) - 1)
                pdf.import_pages(source, [start, start + 1])
            pdf.save(folder / f"{number}.pdf")
        entries.append(f"@misc{{own{number}, title={{Own paper {number}}}, file={{{number}.pdf}}}}")
    (folder / "own.bib").write_text("\n".join(entries))
    shell(home, "import", folder / "own.bib")
    shell(home, "search", "text:gradient")
    pairs = []
    with side_by_side(home) as (reader, empty):
        for query in _QUERIES:
            reader.press("/\x15text:")
            pairs += [(timed(reader, key), timed(empty, "j")) for key in query]
            reader.press("\r", until=" p. ")
    ours, echoes = zip(*pairs, strict=True)
    name = f"a letter of `text:`, p95, {_OWN_PDFS} PDFs"
    report(name, percentile(ours, 0.95), median(echoes), "echo", most=20)
