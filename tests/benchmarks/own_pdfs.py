"""A conference and 500 PDFs: searching inside them, and what they cost the rest."""

import random
from contextlib import closing
from statistics import median

import pypdfium2

from tests.benchmarks import screen
from tests.benchmarks.engine import CONFERENCE
from tests.benchmarks.measures import percentile, report, shell
from tests.benchmarks.pdfs import PDFS
from tests.terminal import READER, Terminal

_QUERIES = (
    "text:gradient", 'text:"learning rate"', 'text:"of the model"', "text:(causal graph bound)",
    'text:"we show that the" -text:speaker', "text:quantization text:memory", "text:Markov",
)  # fmt: skip


def stock(home, folder, count=500):
    """Each PDF has 14 pages, drawn from the real ones."""
    folder.mkdir()
    sources, chance = list(map(pypdfium2.PdfDocument, PDFS)), random.Random(1)
    for number in range(count):
        with closing(pypdfium2.PdfDocument.new()) as pdf:
            for source in chance.sample(sources, 7):
                start = chance.randrange(len(source) - 1)
                pdf.import_pages(source, [start, start + 1])
            pdf.save(folder / f"{number}.pdf")
    entries = (f"@misc{{own{n}, title={{Own paper {n}}}, file={{{n}.pdf}}}}" for n in range(count))
    (folder / "own.bib").write_text("\n".join(entries))
    shell(home, "import", CONFERENCE, folder / "own.bib")
    shell(home, "search", "text:gradient")


def searching(home):
    with Terminal(screen.EMPTY) as empty, Terminal(READER, PAPERREADER_HOME=home) as reader:
        empty.until("pressed 0")
        reader.until("1 of ")
        reader.quiet(0.9)
        pairs = []
        for query in _QUERIES:
            reader.press("/\x15text:")
            pairs += [(screen.timed(reader, key), screen.timed(empty, "j")) for key in query[5:]]
            reader.press("\r", until=" p. ")
        reader.press("\x1b")
    ours, echoes = zip(*pairs, strict=True)
    report(
        "a letter of `text:`, p95, 500 PDFs",
        percentile(ours, 0.95),
        median(echoes),
        "echo",
        most=15,
    )


def measure(scratch):
    stock(home := scratch / "own-pdfs", scratch / "own")
    screen.measure(home, "4,302 and 500 PDFs", is_large=False)
    searching(home)
