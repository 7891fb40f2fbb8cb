"""Prints the table in docs/performance.md. It needs ../shared, the model and about an hour."""

import argparse
import compileall
import os
import tempfile
from pathlib import Path

import paperreader
from tests.benchmarks import (
    agenda,
    citing,
    engine,
    inbox,
    lists,
    meaning,
    own_pdfs,
    pairing,
    pdfs,
    screen,
    simulated_reader,
)
from tests.benchmarks.measures import report, shell

_BY_THEMSELVES = {
    "citing": [citing.measure],
    "agenda": [agenda.stock, agenda.measure],
    "import": [engine.first_import, lists.measure, engine.storing, engine.large_list],
    "inbox": [inbox.measure],
    "pairing": [pairing.measure],
    "pdf": [pdfs.measure, own_pdfs.measure],
    "reader": [simulated_reader.measure],
}
PARTS = ("screen", "engine", "meaning", *_BY_THEMSELVES)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", choices=PARTS, action="append")
    parser.add_argument("--small", action="store_true", help="leave out the 54,302 papers")
    options = parser.parse_args()
    parts = options.only or PARTS
    os.environ.pop("PAPERREADER_MODEL", None)  # the first rows are without a model
    compileall.compile_dir(Path(paperreader.__file__).parent, quiet=1)  # as an install does
    print("| measure | paperreader | beside | ratio | target | CPU withheld |\n" + "|---" * 6 + "|")
    with tempfile.TemporaryDirectory() as folder:
        scratch = Path(folder)
        sizes = {4_302: [engine.CONFERENCE], 54_302: [engine.CONFERENCE, engine.ARCHIVE]}
        if options.small:
            del sizes[54_302]
        for count, files in sizes.items() if {"screen", "engine", "meaning"} & {*parts} else ():
            home, size, is_large = scratch / str(count), f"{count:,}", len(files) > 1
            took, _ = shell(home, "import", *files)
            if "engine" in parts and is_large:  # at once, since a machine's speed drifts
                small = shell(scratch / "again", "import", engine.CONFERENCE)[0] / 4_302
                report("import and index, per paper", took / count, small, "at 4,302", most=1.2)
            if "screen" in parts:
                screen.measure(home, size, is_large)
            if "engine" in parts:
                stock = engine.queries(home, size, is_large)
            if "engine" in parts and is_large:
                report(f"import and index, {size}", took, stock, "Whoosh", most=1, unit="s")
                engine.addition(home, scratch)
            if "meaning" in parts:
                shell(home, "model") if is_large else meaning.vectors(home, size)
                screen.measure(home, f"{size}, model", is_large)
                meaning.questions(home, size, is_large)
                meaning.many_bookmarks(home, size)
        for part in (one for one in _BY_THEMSELVES if one in parts):
            for measure in _BY_THEMSELVES[part]:
                measure(scratch / part if part == "agenda" else scratch)


if __name__ == "__main__":
    main()
