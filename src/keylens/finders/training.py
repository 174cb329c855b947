"""Training key-finding perceptrons, and storing the result."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import asdict, dataclass, field
from functools import cached_property
from typing import Any

import numpy as np

from keylens.arrays import Floats, by_degree, by_key, standardize
from keylens.files import PathLike
from keylens.finders.learning import Network, Progress, Rule, learn
from keylens.finders.perceptron import Perceptron
from keylens.formats.model_file import write_model
from keylens.profiles import Profile


@dataclass(frozen=True, eq=False)
class Training:
    """Networks trained alike from different random starts."""

    label: str
    networks: Sequence[Network] = field(repr=False)
    rule: Rule = field(repr=False)

    @property
    def epochs(self) -> float:
        return float(np.mean([network.epochs for network in self.networks]))

    @property
    def converged(self) -> bool:
        return all(network.converged for network in self.networks)

    @cached_property
    def finder(self) -> Perceptron:
        """The average network. As in the paper it is also averaged over tonics, so it transposes exactly."""
        layer = np.mean([network.layers[0] for network in self.networks], axis=0)
        weights = by_key(by_degree(layer[:12].T).mean(1)).T
        return Perceptron(weights, layer[12].reshape(2, 12).mean(1).repeat(12), self.label)

    def stored(self) -> dict[str, Any]:
        summary = {"epochs": self.epochs, "converged": self.converged, "rule": asdict(self.rule)}
        return summary | self.finder.stored()

    def save(self, path: PathLike) -> None:
        write_model(path, self.stored())


def patterns_of(profile: Profile) -> Floats:
    return standardize(profile.by_key)


def train_each(profiles: Sequence[Profile], rule: Rule, progress: Progress | None = None) -> list[Training]:
    """A training for each profile, all run side by side."""
    networks = learn([patterns_of(profile) for profile in profiles], np.eye(24), rule, progress=progress)
    return [Training(profile.name, own, rule) for profile, own in zip(profiles, networks, strict=True)]
