"""Do two passages share their key, their tonic or their mode?

One layer over two concatenated profiles cannot tell: its net input is a sum of one term for each passage,
and sameness is no such sum. So each passage goes through a key finder, and the two responses are matched.
"""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from keylens.arrays import Floats, Ints, proportions, standardize
from keylens.finders import Committee, Finder, Perceptron, as_finder
from keylens.finders.learning import Network, Rule, learn
from keylens.finders.perceptron import LayeredPerceptron
from keylens.finding import find
from keylens.profiles import Profile
from keylens.results import Estimate

ASPECTS = ("key", "tonic", "mode")


def sameness(first: Ints, second: Ints) -> Floats:
    """Shape (..., 3): 1 where two key indices share key, tonic and mode."""
    return np.stack([first == second, first % 12 == second % 12, first // 12 == second // 12], -1).astype(
        float
    )


@dataclass(frozen=True)
class Comparison:
    """Two passages' keys and what they share; None where a passage has no key.

    `agreement` grades each aspect from 0 to 1: the chance of a match if a key is drawn for each passage in
    proportion to its score. Methods whose scores are not activities or probabilities have none.
    """

    first: Estimate
    second: Estimate
    same: dict[str, bool | None]
    agreement: dict[str, float | None]


def compare(first: object, second: object, *, method: Finder | str | None = None) -> Comparison:
    """Judge whether two pieces, passages or sets of 12 totals share key, tonic or mode.

    >>> import keylens
    >>> compare(keylens.example("minuet"), keylens.example("ode-to-joy")).same
    {'key': False, 'tonic': False, 'mode': True}
    """
    finder = as_finder(method or "perceptron")
    one, other = find(first, method=finder), find(second, method=finder)
    same: list[bool | None] = [None] * 3
    agreement: list[float | None] = [None] * 3
    if one.key and other.key:
        shared = sameness(*np.indices((24, 24)))
        same = [bool(flag) for flag in shared[one.key.index, other.key.index]]
        if finder.is_calibrated or isinstance(finder, Perceptron | LayeredPerceptron | Committee):
            agreement = np.einsum(
                "i,j,ijk->k", proportions(one.scores), proportions(other.scores), shared
            ).tolist()
    return Comparison(
        one, other, dict(zip(ASPECTS, same, strict=True)), dict(zip(ASPECTS, agreement, strict=True))
    )


def train_on_pairs(profile: Profile, rule: Rule, hidden: int = 0) -> list[Network]:
    """The paper's proposal as it stands: 24 inputs for two profiles, and an output for each aspect."""
    first, second = np.indices((24, 24)).reshape(2, -1)
    patterns = standardize(profile.by_key)
    return learn([np.hstack([patterns[first], patterns[second]])], sameness(first, second), rule, hidden)[0]
