"""Methods that follow the key through a piece."""

from keylens.trackers.base import Tracker
from keylens.trackers.best_path import BestPath
from keylens.trackers.decay import Decay
from keylens.trackers.naming import TRACKERS, as_tracker
from keylens.trackers.network import NetworkTracker
from keylens.trackers.stream import Stream
from keylens.trackers.transitions import Transitions
from keylens.trackers.window import Window

__all__ = [
    "TRACKERS",
    "BestPath",
    "Decay",
    "NetworkTracker",
    "Stream",
    "Tracker",
    "Transitions",
    "Window",
    "as_tracker",
]
