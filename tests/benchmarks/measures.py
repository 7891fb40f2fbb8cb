"""Timing, and the rows of the report."""

import random
import re
import subprocess
import sys
import time
from contextlib import suppress

import psutil

from tests.shared import conference_rows


def percentile(values, share):
    return sorted(values)[min(len(values) - 1, int(len(values) * share))]


def median_pair(pairs):
    """By their ratio. The machine's speed jumps, so two medians could be of different speeds."""
    return percentile([(ours / theirs, ours, theirs) for ours, theirs in pairs], 0.5)[1:]


def seconds(function, *arguments):
    started = time.perf_counter()
    function(*arguments)
    return time.perf_counter() - started


def _withheld_share():
    """Of the CPU time wanted since the last call, what a virtual machine's host gave to others."""
    shares = psutil.cpu_times_percent()
    if sum(shares) < 50:  # hardly any time has passed: this row was measured with the one above
        return "as above"
    return f"{getattr(shares, 'steal', 0) / max(100 - shares.idle, 0.1):.0%}"


def report(measure, ours, theirs, baseline, most=None, least=None, unit="ms"):
    """One row. With `least` the ratio is a speed-up; otherwise it is our cost over theirs."""
    scale = 1000 if unit == "ms" else 1
    ratio = theirs / ours if least else ours / theirs
    met = ratio >= least if least else most is None or ratio <= most
    target = f"≥ {least}×" if least else f"≤ {most}×" if most else ""
    print(
        f"| {measure} | {ours * scale:.3g} {unit} | {baseline} {theirs * scale:.3g} {unit} "
        f"| {ratio:.3g}×{' faster' if least else ''} | {target}{'' if met else ' MISSED'} "
        f"| {_withheld_share()} |",
        flush=True,
    )


def shell(home, *arguments, watching_memory=False, **variables):
    """Run a command. Returns its seconds and, if watched, the peak megabytes of its processes."""
    command = [sys.executable, "-m", "paperreader", *map(str, arguments)]
    started, peak = time.perf_counter(), 0
    environment = {**psutil.Process().environ(), "PAPERREADER_HOME": str(home), **variables}
    process = psutil.Popen(
        command, env=environment, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL
    )
    while True:
        with suppress(psutil.NoSuchProcess):
            family = [process, *process.children(recursive=True)]
            peak = max(peak, sum(one.memory_info().rss for one in family))
        with suppress(psutil.TimeoutExpired):
            assert process.wait(0.1 if watching_memory else None) == 0, command
            return time.perf_counter() - started, peak / 1e6


def typed_texts(keywords, titles):
    """Real keywords and titles, always the same ones."""
    rows = random.Random(0).sample(conference_rows(), keywords + titles)
    first_keywords = [re.split("[,;]", row["keywords"])[0].strip() for row in rows[:keywords]]
    return [*first_keywords, *(row["title"] for row in rows[keywords:])]


def prefixes(texts):
    return [text[:end] for text in texts for end in range(1, len(text) + 1)]
