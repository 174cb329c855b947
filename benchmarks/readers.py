"""Reading speed beside music21, in CPU time on the same files: python -m benchmarks.readers"""

import time
import warnings
from collections.abc import Callable
from pathlib import Path

import music21

import keylens
from benchmarks.timing import files
from training.corpora import corpus


def cpu_seconds(read: Callable[[Path], object], path: Path) -> float:
    began = time.process_time()
    read(path)
    return time.process_time() - began


def music21_read(path: Path) -> object:
    return music21.converter.parse(path, forceSource=True, storePickle=False)


def main() -> None:
    warnings.simplefilter("ignore")
    for extension, count in ((".musicxml", 16), (".mei", 54), (".abc", 300), (".krn", 30), (".mid", 30)):
        paths = files(extension)
        keylens.read(paths[0]), music21_read(paths[0])  # Imports are not reading.
        peer, own = [], []
        for path in paths[1 :: len(paths) // count]:
            try:
                peer.append(cpu_seconds(music21_read, path))
            except Exception:
                continue
            own.append(cpu_seconds(keylens.read, path))
        print(
            f"{extension:10} {len(own):4} files {1000 * sum(own) / len(own):7.2f} ms {sum(peer) / sum(own):5.0f} times"
        )
    for name, paths in (
        ("MusicXML", files(".musicxml")),
        ("MuseScore", list(corpus("conformance").rglob("*.msc[xz]"))),
    ):
        notes = sum(len(keylens.read(path).notes) for path in paths)
        print(f"{name}: {1e6 * sum(cpu_seconds(keylens.read, path) for path in paths) / notes:.1f} µs a note")


if __name__ == "__main__":
    main()
