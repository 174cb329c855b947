import base64
import hashlib

import pytest

import keylens
from training.corpora import ROOT, rows

SCRIPT = ROOT / "node_modules/jspsych/dist/index.browser.min.js"
QUICK = ("--jspsych", ROOT, "--gap", 0.1, "--probe-seconds", 0.1, "--tempo", 600)
pytestmark = pytest.mark.skipif(not SCRIPT.exists(), reason="jsPsych is not installed; .ci/run shows how")


def begin(page, folder):
    page.goto((folder / "index.html").as_uri())
    page.fill("input", "2")
    page.keyboard.press("Enter")
    page.click("#continue")
    page.click("#listen")
    page.click("#continue")


def press_when_asked(page, key):
    page.wait_for_selector(".answer:enabled")
    page.keyboard.press(str(key))


def test_a_study_from_start_to_finish_with_a_reload(page, study_folder, run_rows, tmp_path):
    folder = study_folder(*QUICK, "--practice", 1, music=keylens.example("minuet"))
    order = [int(row["audio"][-6:-4]) for row in rows(folder / "orders.csv") if row["listener"] == "2"]
    wanted = [round(value) for value in keylens.Profile.named("krumhansl-kessler").by_key[4]]
    begin(page, folder)
    page.click("#continue")
    press_when_asked(page, 4)
    page.click("#continue")
    for done, probe in enumerate(order[:-1]):
        if done == 5:
            page.reload()
            assert "5 answers are kept" in page.inner_text("main")
            page.click("#continue")
        page.wait_for_selector("text=Listen…")
        page.keyboard.press("1")  # Too early, so it must not count.
        assert page.inner_text("#count") == f"{done} of 12"
        page.wait_for_selector(".answer:enabled")
        page.screenshot(path=tmp_path / "trial.png")
        press_when_asked(page, wanted[probe])
    with page.expect_download() as download:
        press_when_asked(page, wanted[order[-1]])
    download.value.save_as(folder / "ratings.csv")
    saved = [(row["listener"], int(row["probe"]), int(row["rating"])) for row in rows(folder / "ratings.csv")]
    assert saved == [("2", probe, wanted[probe]) for probe in order]
    assert [(row["context"], row["key"]) for row in run_rows("lab", "analyse", folder)] == [
        ("minuet", "E major")
    ]


@pytest.mark.parametrize(("task", "answer"), [("name", "G major"), ("pair", "same key")])
def test_the_other_tasks(page, study_folder, run_rows, tmp_path, task, answer):
    folder = study_folder(*QUICK, "--practice", 0, "--task", task, music=keylens.example("minuet"))
    begin(page, folder)
    page.click("#continue")
    with page.expect_download() as download:
        for _ in rows(folder / "trials.csv"):
            if task == "name":
                page.click(".tonic:text-is('G')")
                page.screenshot(path=tmp_path / "name.png")
            page.click(".answer:enabled")
    download.value.save_as(folder / "ratings.csv")
    assert rows(folder / "ratings.csv")[0]["response"] == answer
    assert run_rows("lab", "analyse", folder)[0]["accuracy"] == 1


def test_the_online_page_pins_the_script_that_was_tested(study_folder):
    digest = base64.b64encode(hashlib.sha384(SCRIPT.read_bytes()).digest()).decode()
    assert f'integrity="sha384-{digest}"' in (study_folder("--practice", 0) / "index.html").read_text()
