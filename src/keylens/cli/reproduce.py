from __future__ import annotations

from typing import Any

import click

from keylens.cli import options
from keylens.cli.output import print_tables, say
from keylens.papers import reproduce

_data = click.option("--data", metavar="DIR", help="Measure the paper's kern files below this folder afresh.")
_output = click.option("--output", "-o", metavar="DIR", help="Also save the tables and figures here.")


@click.group("reproduce")
def command() -> None:
    """Repeat a paper's analyses, and print its figures beside ours."""


@command.command("dawson-2017")
@_data
@click.option("--corpus", metavar="DIR", help="A labelled folder of music, to try training on real pieces.")
@options.seed
@_output
@options.output_format
def dawson(output: str | None, output_format: str | None, **settings: Any) -> None:
    """Dawson and Zielinski: key-finding perceptrons."""
    _run("dawson-2017", output, output_format, settings)


def _run(paper: str, output: str | None, output_format: str | None, settings: dict[str, Any]) -> None:
    findings = reproduce(paper, progress=lambda stage: say(f"{stage}..."), **settings)
    print_tables(list(findings.tables.values()), output_format)
    if output:
        findings.save(output)
        say(f"Tables and figures are in {output}")


@command.command("schmuckler-2005")
@_data
@click.option("--prelude", metavar="FILE", help="Chopin's E minor prelude, for Experiment 3.")
@options.positions
@_output
@options.output_format
def schmuckler(output: str | None, output_format: str | None, **settings: Any) -> None:
    """Schmuckler and Tomovski: the Krumhansl-Schmuckler algorithm and listeners."""
    _run("schmuckler-2005", output, output_format, settings)
