"""The command line.

Standard output takes what was asked for, and the summary of an import, a sync, a removal or its
undoing. Other confirmations go to standard error, as do warnings, progress and failures.
"""

import io
import os
import sys


def main() -> None:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="replace")
    # NumPy's thread pool would take time at launch, and nothing here multiplies matrices.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    if len(sys.argv) == 1 and "_PAPERREADER_COMPLETE" not in os.environ:
        from paperreader.cli.launch import launch  # the common case, without loading the commands

        sys.exit(launch())
    from paperreader.cli.root import root

    root(prog_name="paperreader")
