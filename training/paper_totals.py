"""Measure the papers' pieces again, for the offline reproductions: python -m training.paper_totals"""

from keylens import read
from keylens.papers import schmuckler
from keylens.papers.pieces import Measured
from training.corpora import corpus

if __name__ == "__main__":
    paths = sorted(corpus("paper").glob("*/*.krn"))
    Measured.of((path.name, path.parent.name, read(path)) for path in paths).save("dawson-2017")
    schmuckler.measure(corpus("paper")).save("schmuckler-2005")
