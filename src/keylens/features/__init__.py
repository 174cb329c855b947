"""What finders see of a piece: a chosen passage, and its pitch-class totals."""

from keylens.features.passage import Passage
from keylens.features.totals import WEIGHTS, Weight, totals, window_totals

__all__ = ["WEIGHTS", "Passage", "Weight", "totals", "window_totals"]
