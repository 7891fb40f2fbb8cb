"""Measures the budgets in docs/performance.md. It needs ../shared."""

import argparse
import compileall
import os
import tempfile
from pathlib import Path

import paperreader
from tests.benchmarks import engine, growth, pdfs, screen
from tests.benchmarks.libraries import Libraries

PARTS = {
    "import": engine.importing,
    "query": engine.queries,
    "screen": screen.measure,
    "pdf": pdfs.measure,
    "growth": growth.measure,
}


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", choices=PARTS, action="append")
    parser.add_argument("--small", action="store_true", help="leave out the 54,302 papers")
    options = parser.parse_args()
    os.environ.pop("PAPERREADER_MODEL", None)  # each library has the model or not, by itself
    compileall.compile_dir(Path(paperreader.__file__).parent, quiet=1)  # as an install does
    print("| measure | paperreader | beside | ratio | budget | CPU withheld |\n" + "|---" * 6 + "|")
    with tempfile.TemporaryDirectory() as scratch:
        libraries = Libraries(Path(scratch), options.small)
        for part in options.only or PARTS:
            PARTS[part](libraries)


if __name__ == "__main__":
    main()
