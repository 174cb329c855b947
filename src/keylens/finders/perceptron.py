"""Dawson and Zielinski's perceptron, alone or in a committee."""

from __future__ import annotations

import os
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np

from keylens.arrays import Floats, logistic, read_only, standardize
from keylens.errors import ArgumentError
from keylens.files import DATA_FOLDER, PathLike
from keylens.finders.base import ProfileFinder
from keylens.formats.model_file import ModelFile

SHIPPED_PROFILES = ("krumhansl-kessler", "kostka-payne", "albrecht-shanahan")
MODEL_FOLDER = DATA_FOLDER / "models"


@dataclass(frozen=True, eq=False)
class Perceptron(ProfileFinder):
    """Twelve inputs, centred and scaled to unit length, joined to 24 logistic outputs.

    A score is an output's activity, from 0 to 1. It is not a calibrated probability.

    Attributes
    ----------
    weights
        Shape (12, 24): pitch classes from C, by keys.

    Examples
    --------
    >>> int(Perceptron.shipped().scores([4, 0, 2, 0, 3, 1, 0, 4, 0, 1, 0, 1]).argmax())
    0
    """

    weights: Floats = field(repr=False)
    biases: Floats = field(repr=False)
    label: str = "own"

    def __post_init__(self) -> None:
        for name, shape in (("weights", (12, 24)), ("biases", (24,))):
            values = np.array(getattr(self, name), float)
            if values.shape != shape or not np.isfinite(values).all():
                raise ArgumentError(f"a perceptron's {name} must be finite numbers of shape {shape}")
            object.__setattr__(self, name, read_only(values))

    @staticmethod
    @cache
    def shipped(profile: str = "albrecht-shanahan") -> Perceptron:
        """The average of ten networks trained on one of the paper's three profiles."""
        if profile not in SHIPPED_PROFILES:
            raise ArgumentError(f"the shipped perceptrons are {', '.join(SHIPPED_PROFILES)}")
        return Perceptron.load(MODEL_FOLDER / f"{profile}.json")

    @classmethod
    def load(cls, path: PathLike) -> Perceptron:
        return cls.from_file(ModelFile.read(path))

    @classmethod
    def from_file(cls, file: ModelFile) -> Perceptron:
        file.expect("perceptron")
        return cls(file.array("weights", 12, 24), file.array("biases", 24), Path(os.fspath(file.path)).stem)

    def stored(self) -> dict[str, Any]:
        return {"kind": "perceptron", "weights": self.weights.tolist(), "biases": self.biases.tolist()}

    @property
    def name(self) -> str:
        return f"perceptron:{self.label}"

    def _scores(self, values: Floats) -> Floats:
        return logistic(standardize(values) @ self.weights + self.biases)


@dataclass(frozen=True, init=False)
class Committee(ProfileFinder):
    """The mean activity of several perceptrons; by default, of the three shipped ones."""

    members: tuple[ProfileFinder, ...]

    def __init__(self, members: Sequence[ProfileFinder] | None = None) -> None:
        chosen = tuple(map(Perceptron.shipped, SHIPPED_PROFILES) if members is None else members)
        if not chosen:
            raise ArgumentError("a committee needs at least one member")
        object.__setattr__(self, "members", chosen)

    @property
    def name(self) -> str:
        return "committee"

    def _scores(self, values: Floats) -> Floats:
        scores: Floats = np.mean([member._scores(values) for member in self.members], axis=0)
        return scores
