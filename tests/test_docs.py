"""The manual's examples run, its links lead somewhere, and its API page is complete."""

import re
import shlex
import shutil

import pytest
import soundfile

import keylens
from keylens.formats.midi.writer import midi_bytes
from keylens.lab import sound
from training.corpora import ROOT

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").rglob("*.md"))]


def blocks(page, language):
    return re.findall(rf"^```{language}\n(.*?)^```", page.read_text(), re.MULTILINE | re.DOTALL)


@pytest.mark.parametrize(
    "page", [page for page in PAGES if blocks(page, "(?:sh|python)")], ids=lambda page: page.name
)
def test_examples_run(page, run, write, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    minuet = keylens.read(shutil.copy(keylens.example("minuet"), tmp_path))
    shutil.copytree(keylens.example("minuet").parent, "scores")
    write("labels.csv", "path,key\nscores/minuet.krn,G\nscores/greensleeves.krn,Am\n")
    write("midi/song.mid", midi_bytes(minuet.onset_seconds, minuet.duration_seconds, minuet.notes.pitch))
    soundfile.write("song.wav", 0.1 * sound.passage_sound(minuet), sound.RATE)
    commands = re.findall(r"^(?:uv run )?keylens (.*)", "".join(blocks(page, "sh")), re.MULTILINE)
    for command in commands:
        run(*shlex.split(command, comments=True))
    exec("".join(blocks(page, "python")), {})
    assert commands or blocks(page, "python")


def test_links_lead_somewhere():
    for page in PAGES:
        for target, anchor in re.findall(r"\]\((?!http)([^)#]+)#?([^)]*)\)", page.read_text()):
            assert (page.parent / target).exists(), (page, target)
            assert (
                not anchor or f"# {anchor.replace('-', ' ')}\n" in (page.parent / target).read_text().lower()
            )


def test_the_api_page_names_everything_public():
    page = (ROOT / "docs/api.md").read_text()
    assert [name for name in keylens.__all__ if not re.search(rf"[`.]{name}\b", page)] == []
