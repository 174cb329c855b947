"""`keylens find` beside music21, whole commands: python -m benchmarks.find [SAMPLE]"""

import sys

from benchmarks.timing import KEYLENS, files, music21_estimate, music21_seconds, wall_seconds
from keylens import example


def main(sample: int) -> None:
    for name, paths in (("kern", files(".krn", ".hum")), ("MIDI", files(".mid"))):
        peer = music21_estimate(paths, sample)
        print(f"{name}, {len(paths)} files: music21 {peer:.0f} s")
        for method in ((), ("--method", "correlation")):
            for cores in (1, 2):
                own = wall_seconds(
                    *KEYLENS, "find", *paths, *method, "--format", "csv", cores=cores, repeats=2
                )
                print(
                    f"  {' '.join(method) or 'default':22} {cores} cores {own:6.2f} s {peer / own:5.0f} times"
                )
    small = example("minuet")
    own, peer = wall_seconds(*KEYLENS, "find", small, repeats=7), music21_seconds([small], repeats=7)
    print(f"one small file: {own:.3f} s, {own / peer:.0%} of music21's {peer:.3f} s")


if __name__ == "__main__":
    main(int(sys.argv[1]) if len(sys.argv) > 1 else 60)
