"""Applying one task to every piece of many files."""

from __future__ import annotations

import os
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from functools import partial
from itertools import chain, islice
from typing import Generic, TypeVar

from keylens.batch.discovery import Input, discover
from keylens.errors import ArgumentError, KeylensError, NotMusicError, ReadError
from keylens.features import Passage, Weight
from keylens.files import STANDARD_INPUT, PathLike
from keylens.finders import Finder
from keylens.finding import choose_finder, find
from keylens.formats import read_each
from keylens.formats.registry import reader
from keylens.piece import Piece
from keylens.profiles import Profile
from keylens.results import Estimate

Value = TypeVar("Value")

# Starting workers pays from about this much input.
_MANY_FILES = 48
_MANY_BYTES = 2_000_000


@dataclass(frozen=True)
class Outcome(Generic[Value]):
    """What came of one piece: a `value`, or an `error` that says why there is none.

    `piece` counts from 1 in a file that holds several, and is None otherwise. `skipped` marks a table or
    XML file that was found in a folder and is not music; that is no failure.
    """

    path: str
    piece: int | None = None
    title: str | None = None
    value: Value | None = None
    error: str | None = None
    skipped: bool = False


@dataclass(frozen=True, kw_only=True)
class Batch:
    """How to work through files.

    Parameters
    ----------
    jobs
        The number of processes. None takes all cores if the input is large enough to gain by it.
    timeout
        Seconds after which a worker's file is given up.
    format
        The format of all files, if their names and content do not show it.
    """

    jobs: int | None = 1
    timeout: float = 600.0
    format: str | None = None

    def __post_init__(self) -> None:
        if (self.jobs is not None and self.jobs < 1) or not self.timeout > 0:
            raise ArgumentError("jobs must be at least 1, and the timeout above 0")
        if self.format is not None:
            reader(self.format)

    def map(
        self, task: Callable[[Piece], Value], paths: PathLike | Iterable[PathLike]
    ) -> Iterator[Outcome[Value]]:
        """An outcome for each piece in the files and folders, in input order, as it becomes ready."""
        return self.map_inputs(task, discover(paths))

    def map_inputs(self, task: Callable[[Piece], Value], inputs: Iterable[Input]) -> Iterator[Outcome[Value]]:
        return self.map_files(partial(_each_piece, task, self.format), inputs)

    def map_files(
        self, work: Callable[[Input], list[Outcome[Value]]], inputs: Iterable[Input]
    ) -> Iterator[Outcome[Value]]:
        guarded = partial(_guarded, work)
        inputs = iter(inputs)
        first = list(islice(inputs, _MANY_FILES))
        workers = self._workers(first)
        if workers == 1:
            results: Iterator[list[Outcome[Value]]] = map(guarded, chain(first, inputs))
        else:
            from keylens.batch.pool import map_in_processes

            results = map_in_processes(guarded, chain(first, inputs), workers, self.timeout, _failed)
        for outcomes in results:
            yield from outcomes

    def _workers(self, first: list[Input]) -> int:
        if len(first) < 2 or any(item.path == STANDARD_INPUT for item in first):
            return 1
        if self.jobs is None and len(first) < _MANY_FILES and sum(map(_size, first)) < _MANY_BYTES:
            return 1
        cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
        return min(self.jobs or cores, len(first) if len(first) < _MANY_FILES else 1024)


def find_all(
    paths: PathLike | Iterable[PathLike],
    *,
    method: Finder | str | None = None,
    profile: Profile | PathLike | None = None,
    passage: Passage | None = None,
    weight: Weight | None = None,
    min_confidence: float = 0.0,
    batch: Batch | None = None,
) -> Iterator[Outcome[Estimate]]:
    """Find the key of every piece in these files and folders. A bad file gives an outcome with an error.

    >>> import keylens
    >>> for outcome in find_all([keylens.example("minuet"), "absent.krn"]):
    ...     print(outcome.value or outcome.error)
    G major
    no such file; check the path
    """
    finder = choose_finder(method, profile, weight, min_confidence)
    return (batch or Batch()).map(
        partial(find, method=finder, passage=passage, weight=weight, min_confidence=min_confidence), paths
    )


def _size(item: Input) -> int:
    try:
        return os.stat(item.path).st_size  # noqa: PTH116
    except OSError:
        return 0


def _each_piece(task: Callable[[Piece], Value], format: str | None, item: Input) -> list[Outcome[Value]]:
    pieces = read_each(item.path, format=format)
    outcomes: list[Outcome[Value]] = []
    for index, piece in enumerate(pieces, 1):
        number = index if len(pieces) > 1 else None
        if isinstance(piece, ReadError):
            outcomes.append(Outcome(item.path, number, error=_describe(piece)))
            continue
        try:
            outcomes.append(Outcome(item.path, number, piece.title, task(piece)))
        except KeylensError as error:
            outcomes.append(Outcome(item.path, number, piece.title, error=_describe(error)))
    return outcomes


def _guarded(work: Callable[[Input], list[Outcome[Value]]], item: Input) -> list[Outcome[Value]]:
    if item.problem:
        return _failed(item, item.problem)
    try:
        return work(item)
    except NotMusicError as error:
        return [Outcome(item.path, error=_describe(error), skipped=item.folder is not None)]
    except Exception as error:  # One file must not end the batch, even through a fault of ours.
        return _failed(item, _describe(error))


def _failed(item: Input, why: str) -> list[Outcome[Value]]:
    return [Outcome(item.path, error=why)]


def _describe(error: Exception) -> str:
    if isinstance(error, ReadError):
        return str(error.in_file(None))
    if isinstance(error, MemoryError):
        return "too large for the memory; split the file"
    if isinstance(error, KeylensError):
        return str(error)
    return f"keylens failed on this file; please report it ({type(error).__name__}: {error})"
