"""Dawson and Zielinski's perceptrons as a research tool: training variants, reading weights, judging pairs."""

from keylens.perceptrons.inspecting import inspect
from keylens.perceptrons.pairs import Comparison, compare
from keylens.perceptrons.recipes import train, train_on_pieces

__all__ = ["Comparison", "compare", "inspect", "train", "train_on_pieces"]
