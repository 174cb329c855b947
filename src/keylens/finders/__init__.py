"""Methods that score the 24 keys. All are frozen, and all transpose with their input."""

from keylens.finders.base import Finder, ProfileFinder
from keylens.finders.matching import Correlation, Distance
from keylens.finders.naming import METHODS, as_finder
from keylens.finders.network import Network
from keylens.finders.perceptron import Committee, Perceptron
from keylens.finders.temperley import Bayes, Flat
from keylens.finders.training import load_model

__all__ = [
    "METHODS",
    "Bayes",
    "Committee",
    "Correlation",
    "Distance",
    "Finder",
    "Flat",
    "Network",
    "Perceptron",
    "ProfileFinder",
    "as_finder",
    "load_model",
]
