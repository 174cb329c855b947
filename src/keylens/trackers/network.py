"""The default tracker: a network's probabilities frame by frame, then the best path through them."""

from __future__ import annotations

from dataclasses import dataclass, field

import numpy as np

from keylens.errors import ArgumentError
from keylens.features import window_totals
from keylens.networks.frames import frame_notes
from keylens.networks.inference import frame_probabilities
from keylens.networks.layers import Layers
from keylens.networks.weights import shipped_layers
from keylens.piece import Piece
from keylens.trackers.base import Tracker
from keylens.trackers.decoding import best_path
from keylens.tracks import KeyTrack

PENALTY = 4.0


@dataclass(frozen=True)
class NetworkTracker(Tracker):
    """Follows the key from pitch and timing alone. Its scores are calibrated probabilities.

    Parameters
    ----------
    penalty
        How readily the key changes: the cost of a change, in nats. 0 follows every tonicization, and 50
        keeps only the large sections.
    layers
        Replaces the shipped weights.
    """

    penalty: float = PENALTY
    layers: Layers | None = field(default=None, repr=False)
    is_calibrated = True

    def __post_init__(self) -> None:
        if not 0 <= self.penalty < np.inf:
            raise ArgumentError(f"the penalty must be at least 0, not {self.penalty}")

    @property
    def name(self) -> str:
        return "network"

    def _track(self, piece: Piece) -> KeyTrack:
        starts, chances = frame_probabilities(
            self.layers or shipped_layers("tracker"), piece.notes, frame_notes
        )
        edges, costs = np.append(starts, piece.span[1]), self.penalty * (1 - np.eye(24))
        inputs = window_totals(piece, edges[:-1], edges[1:])
        return self._conclude(piece, edges, inputs, chances, lambda own: best_path(np.log(own + 1e-6), costs))
