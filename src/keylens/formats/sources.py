"""Whatever a caller hands in, as a `Piece`."""

from __future__ import annotations

import os

from keylens.errors import ArgumentError
from keylens.formats import read
from keylens.notes import Notes
from keylens.piece import Piece


def to_piece(source: object) -> Piece | None:
    """The piece in a path or an object, or None if it is no such thing."""
    if isinstance(source, Piece):
        return source
    if isinstance(source, Notes):
        return Piece.of(source)
    if isinstance(source, str | os.PathLike):
        return read(source)
    return None


def as_piece(source: object) -> Piece:
    piece = to_piece(source)
    if piece is None:
        raise ArgumentError(f"expected a path, a Piece or a score object, not {type(source).__name__}")
    return piece
