"""Running the program, and killing it with SIGKILL exactly at one of its writes."""

import itertools
import os
import runpy
import signal
import subprocess
import sys
from pathlib import Path

from paperreader.cli.progress import BAR
from paperreader.store.database import Database

_WRITING = os.O_WRONLY | os.O_RDWR


def killed_at(point, number, *arguments, script=None):
    """Run a command or a script, and kill it at the `number`-th such point. Return its output.

    The points are "write" and "commit" in SQLite, "open" for writing and "rename" of a file, and
    any label of the progress bar. It is a failure if the program never gets that far.
    """
    command = [sys.executable, "-W", "ignore", "-m", __name__, point, str(number), script or ""]
    root = Path(__file__).parents[1]
    done = subprocess.run(
        [*command, *map(str, arguments)], cwd=root, capture_output=True, text=True
    )
    assert done.returncode == -signal.SIGKILL, done.stderr
    return done.stdout


def _watch(point, number):
    counter = itertools.count(1)

    def reach(name):
        if name.startswith(point) and next(counter) == number:
            os.kill(os.getpid(), signal.SIGKILL)

    def audit(event, values):
        if event == "os.rename":
            reach("rename")
        elif event == "open" and isinstance(values[0], str | Path) and values[2] & _WRITING:
            reach("open")

    def statement(database, sql, *values, run=Database.all):
        if sql.startswith(("INSERT", "UPDATE", "DELETE")):
            reach("write")
        elif sql == "COMMIT":
            reach("commit")
        return run(database, sql, *values)

    sys.dont_write_bytecode = True
    sys.addaudithook(audit)
    Database.all = statement
    BAR.step = lambda label, *_: reach(label)


if __name__ == "__main__":
    _, point, number, script, *sys.argv[1:] = sys.argv
    _watch(point, int(number))
    if script:
        exec(script)
    else:
        runpy.run_module("paperreader", run_name="__main__")
