"""Timing, and the rows of the report."""

import os
import random
import re
import subprocess
import sys
import time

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


def shell(home, *arguments):
    """Run a command, and return how many seconds it took."""
    command = [sys.executable, "-m", "paperreader", *map(str, arguments)]
    environment = os.environ | {"PAPERREADER_HOME": str(home)}
    return seconds(
        lambda: subprocess.run(command, env=environment, capture_output=True, check=True)
    )


def typed_texts(keywords, titles):
    """Real keywords and titles, always the same ones."""
    rows = random.Random(0).sample(conference_rows(), keywords + titles)
    first_keywords = [re.split("[,;]", row["keywords"])[0].strip() for row in rows[:keywords]]
    return [*first_keywords, *(row["title"] for row in rows[keywords:])]


def prefixes(texts):
    return [text[:end] for text in texts for end in range(1, len(text) + 1)]
