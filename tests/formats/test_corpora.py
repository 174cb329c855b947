"""The readers against outside truth: agreed totals, and music21."""

import music21
import numpy as np
import pytest
from helpers import expected_totals

import keylens
from keylens.formats.registry import format_by_name
from training.corpora import rows


def misses(folder, table):
    def is_right(row):
        try:
            found = sum(map(keylens.totals, keylens.read_all(folder / row["path"])))
        except keylens.ReadError:
            return row["C"] == "error"
        return row["C"] != "error" and np.allclose(found, expected_totals(row), atol=0.01, rtol=1e-4)

    return [row["path"] for row in rows(folder / table) if format_by_name(row["path"]) and not is_right(row)]


def test_reader_cases(shared):
    assert misses(shared / "reader-cases", "expected.csv") == []


def test_paper_set(corpus):
    assert misses(corpus("paper"), "labels.csv") == []


@pytest.mark.parametrize("name", ["kern", "midi"])
def test_conformance(corpus, name):
    assert misses(corpus("conformance") / name, "expected.csv") == []


@pytest.mark.parametrize("pattern", ["bach_chorales/*1.krn", "erk_liederschatz/*10.krn"])
def test_onsets_and_bars_agree_with_music21(corpus, pattern):
    paths = sorted(corpus("whole-piece").glob(pattern))[:4]
    assert paths
    for path in paths:
        score = music21.converter.parse(path, forceSource=True)
        peer = {
            (round(float(note.getOffsetInHierarchy(score)), 4), pitch.midi, note.measureNumber)
            for note in score.recurse().notes
            for pitch, member in zip(note.pitches, note.notes if note.isChord else [note], strict=False)
            if note.quarterLength and (member.tie is None or member.tie.type == "start")
        }
        columns = keylens.read(path).columns()
        own = set(zip(np.round(columns["onset"], 4).tolist(), columns["pitch"], columns["bar"], strict=True))
        assert {note[:2] for note in own} == {note[:2] for note in peer}, path
        # music21 gives the number 0 to the rest of a bar that a repeat sign divides.
        assert {note for note in peer if note[2]} <= own, path
