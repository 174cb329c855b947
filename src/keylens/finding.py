"""`find`: from anything that holds music to its key."""

from __future__ import annotations

from typing import TYPE_CHECKING

from keylens.errors import ArgumentError
from keylens.features import Passage, Weight
from keylens.files import PathLike
from keylens.finders import Finder, ProfileFinder, as_finder
from keylens.finders.base import as_pitch_class_values
from keylens.formats.sources import to_piece
from keylens.profiles import Profile
from keylens.results import Estimate

if TYPE_CHECKING:
    from numpy.typing import ArrayLike

DEFAULT_FOR_VALUES = "correlation:albrecht-shanahan"


def find(
    source: object,
    *,
    method: Finder | str | None = None,
    profile: Profile | PathLike | None = None,
    passage: Passage | None = None,
    weight: Weight | None = None,
) -> Estimate:
    """Find the key of a piece.

    Parameters
    ----------
    source
        A path, a `Piece`, `Notes`, or 12 pitch-class values from C.
    method
        A finder, or its name.
    profile
        A published profile's name, a profile file or a `Profile`, for a method given by name.
    passage
        The part of the piece to look at.
    weight
        What a note counts for in a profile method: ``duration`` (in quarters, the default), ``seconds``,
        ``count``, ``presence`` or ``accent``.

    Examples
    --------
    >>> import keylens
    >>> keylens.find(keylens.example("greensleeves")).key
    <Key A minor>
    >>> print(keylens.find([0, 1, 5, 0, 2, 0, 3, 1, 0, 4, 0, 1], method="correlation"))
    D major
    """
    piece = to_piece(source)
    if piece is not None:
        return as_finder(method, profile).estimate(passage.of(piece) if passage else piece, weight)
    values = as_pitch_class_values(source)  # type: ignore[arg-type]
    if values.ndim != 1:
        raise ArgumentError(f"find takes 12 numbers, not an array of shape {values.shape}; use find_each")
    if passage or weight:
        raise ArgumentError("12 numbers have no notes to choose from or to weight")
    return find_each(values, method=method, profile=profile)[0]


def find_each(
    values: ArrayLike, *, method: Finder | str | None = None, profile: Profile | PathLike | None = None
) -> list[Estimate]:
    """Find the key of each row of an (n, 12) array. For the scores alone, call the finder's `scores`."""
    return as_profile_finder(
        method or (DEFAULT_FOR_VALUES if profile is None else None), profile
    ).estimate_values(values)


def as_profile_finder(
    method: Finder | str | None, profile: Profile | PathLike | None = None
) -> ProfileFinder:
    finder = as_finder(method, profile)
    if not isinstance(finder, ProfileFinder):
        raise ArgumentError(f"{finder.name} needs notes, not 12 numbers; choose a profile method")
    return finder
