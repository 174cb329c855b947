from __future__ import annotations

from functools import partial

import click

from keylens.batch import Batch
from keylens.cli import options
from keylens.cli.streaming import Destination, destination
from keylens.errors import ArgumentError
from keylens.features import Passage
from keylens.piece import NOTE_COLUMNS, Piece
from keylens.results import Row


@click.command("notes")
@options.paths
@options.passage
@options.batch
@destination
def command(paths: list[str], passage: Passage | None, batch: Batch, destination: Destination) -> None:
    """List the notes as keylens reads them: at sounding pitch, with ties merged and times in quarters."""
    destination.run(batch, partial(_rows, passage), paths, NOTE_COLUMNS)


def _rows(passage: Passage | None, piece: Piece) -> list[Row]:
    if piece.is_recording:
        raise ArgumentError("a recording has no notes to list; find, track, plot and report take it")
    columns = (passage.of(piece) if passage else piece).columns()
    return [dict(zip(columns, values, strict=True)) for values in zip(*columns.values(), strict=True)]
