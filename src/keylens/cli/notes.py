from __future__ import annotations

from functools import partial

import click

from keylens.batch import Batch
from keylens.cli import options
from keylens.cli.output import print_outcomes
from keylens.features import Passage
from keylens.piece import NOTE_COLUMNS, Piece
from keylens.results import Row


@click.command("notes")
@options.paths
@options.passage
@options.batch
@options.output_format
def command(paths: list[str], passage: Passage | None, batch: Batch, output_format: str | None) -> None:
    """List the notes as keylens reads them: at sounding pitch, with ties merged and times in quarters."""
    print_outcomes(batch.map(partial(_rows, passage), paths), NOTE_COLUMNS, output_format)


def _rows(passage: Passage | None, piece: Piece) -> list[Row]:
    columns = (passage.of(piece) if passage else piece).columns()
    return [dict(zip(columns, values, strict=True)) for values in zip(*columns.values(), strict=True)]
