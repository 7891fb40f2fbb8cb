"""The command line.

Standard output has a command's results, including the report of an import, a download or a removal.
Other confirmations go to standard error, as do warnings, progress and failures.
"""

import io
import os
import sys


def main() -> None:
    """Open the reader, or run a command. Each is imported only if it is the one to run."""
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="replace")
    # NumPy's pool of threads would take time at launch, and our matrices are too small for it.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    if len(sys.argv) == 1 and "_PAPERREADER_COMPLETE" not in os.environ:
        from paperreader.cli.launch import launch  # the common case, without loading the commands

        sys.exit(launch())
    from paperreader.cli.root import root

    root(prog_name="paperreader")
