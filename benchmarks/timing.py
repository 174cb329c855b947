"""Timing whole commands."""

import os
import subprocess
import sys
import time
from collections.abc import Sequence
from pathlib import Path

from training.corpora import corpus, rows

KEYLENS = (sys.executable, "-m", "keylens")


def files(*extensions: str) -> list[Path]:
    folder = corpus("whole-piece")
    return [folder / row["path"] for row in rows(folder / "labels.csv") if row["path"].endswith(extensions)]


def wall_seconds(*command: object, cores: int | None = None, repeats: int = 1) -> float:
    """The best wall time of a command, start-up included, optionally pinned to so many cores."""
    chosen = sorted(os.sched_getaffinity(0))[:cores]
    times = []
    for _ in range(repeats):
        began = time.perf_counter()
        subprocess.run(
            list(map(str, command)),
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
            check=True,
            preexec_fn=lambda: os.sched_setaffinity(0, chosen),
        )
        times.append(time.perf_counter() - began)
    return min(times)


def music21_seconds(paths: Sequence[Path], then: str = "score.analyze('key')", repeats: int = 1) -> float:
    """music21's time for these files, in a process of its own and with its cache of parsed files off."""
    program = f"""
import sys, contextlib, music21
for path in sys.argv[1:]:
    with contextlib.suppress(Exception):
        score = music21.converter.parse(path, forceSource=True, storePickle=False)
        {then}
"""
    return wall_seconds(sys.executable, "-c", program, *paths, repeats=repeats)


def music21_estimate(paths: Sequence[Path], sample: int, then: str = "score.analyze('key')") -> float:
    """music21's time for all the files, scaled up by bytes from a sample spread evenly over their sizes."""
    by_size = sorted(paths, key=lambda path: path.stat().st_size)
    step = max(1, len(by_size) // sample)
    chosen = by_size[step // 2 :: step]
    start_up = music21_seconds([])
    scale = sum(path.stat().st_size for path in paths) / sum(path.stat().st_size for path in chosen)
    return start_up + (music21_seconds(chosen, then) - start_up) * scale


def peak_megabytes(*command: object) -> float:
    """The most memory that any one process of the command held. A fresh parent keeps ours out of the figure."""
    program = """
import resource, subprocess, sys
subprocess.run(sys.argv[1:], stdout=subprocess.DEVNULL, check=True)
print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)
"""
    return int(subprocess.check_output([sys.executable, "-c", program, *map(str, command)])) / 1024
