"""Input and output vectors as values: their significance and likeness, the key torus, the map, tonal magnitude."""

from keylens.space.key_map import KeyMap
from keylens.space.magnitude import generate, tonal_magnitude
from keylens.space.torus import key_positions, torus_distance, torus_position
from keylens.space.vectors import (
    CRITICAL_R,
    maximum_key_correlation,
    output_correlation,
    output_vector,
    significant_keys,
    surprise,
    yardsticks,
)

__all__ = [
    "CRITICAL_R",
    "KeyMap",
    "generate",
    "key_positions",
    "maximum_key_correlation",
    "output_correlation",
    "output_vector",
    "significant_keys",
    "surprise",
    "tonal_magnitude",
    "torus_distance",
    "torus_position",
    "yardsticks",
]
