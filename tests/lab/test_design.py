import wave

import mido
import numpy as np
import pytest

import keylens
from keylens import lab
from training.corpora import rows

EXAMPLES = keylens.example("minuet").parent


def samples_of(path):
    with wave.open(str(path)) as file:
        assert (file.getsampwidth(), file.getnchannels(), file.getframerate()) == (2, 1, 44_100)
        return np.frombuffer(file.readframes(file.getnframes()), "<i2") / 32768


@pytest.mark.parametrize("tone", ["shepard", "piano"])
def test_spectra_confirm_each_probes_pitch_class_timing_and_level(study_folder, tone):
    folder = study_folder("--probe-tone", tone, "--practice", 0)
    trials = rows(folder / "trials.csv")
    assert len(trials) == 36
    for trial in trials:
        samples = samples_of(folder / trial["audio"])
        context, gap, probe = np.split(samples, [-70_560, -26_460])
        assert not gap.any()
        assert context[-2000:].any() and probe[:100].any() and probe[-400:].any()
        strongest = np.abs(np.fft.rfft(probe)).argmax() / 0.6
        assert round(69 + 12 * np.log2(strongest / 440)) % 12 == int(trial["probe"])
        assert probe.std() == pytest.approx(context.std(), rel=0.03)
        assert np.abs(samples).max() < 0.9
        # A click would spread energy far above the highest partial.
        spectrum = np.abs(np.fft.rfft(samples)) ** 2
        assert spectrum[len(spectrum) // 2 :].sum() < 1e-6 * spectrum.sum()
        midi = mido.MidiFile(folder / trial["midi"])
        assert midi.length == pytest.approx(len(samples) / 44_100, abs=0.002)
        assert [message.note for message in midi if message.type == "note_on"][-1] == 60 + int(trial["probe"])


def test_orders_are_seeded_complete_and_each_listeners_own():
    def orders(seed):
        return lab.design(EXAMPLES, lab.Design(context="bars:3", seed=seed)).orders

    first, second = orders(1)[:2]
    assert orders(1) == orders(1) != orders(2)
    assert first != second
    assert [sorted(block) for block in first] == [sorted(block) for block in second]
    study = lab.design(EXAMPLES, lab.Design(context="bars:3"))
    assert [{study.by_name[study.trials[i].context].level for i in block} for block in first] == [
        {1},
        {2},
        {3},
    ]
    assert sorted(index for block in first for index in block) == list(range(108))


def test_experiment_1_has_the_papers_shape(corpus):
    paths = [*corpus("paper").glob("wtc/wtc1p*.krn"), corpus("paper") / "chopin"]
    study = lab.design(paths, lab.PRESETS["experiment-1"])
    assert len(study.trials) == 576
    assert [len(block) for block in study.orders[0]] == [72] * 4
    assert [study.by_name[study.trials[order[0][0]].context].group for order in study.orders[:2]] == [
        "wtc",
        "chopin",
    ]
    assert len(study.practice_trials) == 48 and len(study.practice_orders[0]) == 10


def test_picking_the_passages_on_which_models_disagree():
    methods = ("correlation", "bayes")
    everything = lab.predictions(lab.design(EXAMPLES, lab.Design(context="bars:8")), methods)
    names = [keylens.Correlation().name, keylens.Bayes().name]
    assert 3 <= sum(row[names[0]] != row[names[1]] for row in everything) < 20
    picked = lab.predictions(
        lab.design(EXAMPLES, lab.Design(context="bars:8", disagreement=methods, pick=3)), methods
    )
    assert [row[names[0]] != row[names[1]] for row in picked] == [True] * 3


def test_nothing_is_overwritten(run, study_folder, write):
    folder, ratings = study_folder("--practice", 0), write("ratings.csv", "precious")
    assert "never overwritten" in run("lab", "design", "--example", "-o", folder, status=1).stderr
    run("lab", "simulate", folder, "-o", ratings, status=1)
    assert ratings.read_text() == "precious"


def test_file_names_become_plain_context_names(study_folder, write):
    for name in ("=1+1 <b>.krn", "a/Étude.krn", "b/etude.krn"):
        music = write(f"music/{name}", keylens.example("minuet").read_bytes())
    folder = study_folder("--task", "name", music=music.parent.parent)
    assert [row["context"] for row in rows(folder / "trials.csv")] == ["piece-1-1-b", "Etude", "etude-2"]


@pytest.mark.parametrize(("content", "message"), [('{"version": 2}', "newer"), ('{"version": 1}', "damaged")])
def test_bad_studies_are_refused(write, content, message):
    with pytest.raises(keylens.ReadError, match=message):
        lab.Study.load(write("study.json", content))
