"""Plays excerpts of the symbolic pieces through FluidSynth, as varied bands, to stand in for recordings."""

import os
import subprocess
import tempfile
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np
import soundfile

from keylens.formats.midi import chunks, events
from training import augment
from training.augment import Music, Random

SOUNDFONT = os.environ.get("KEYLENS_SOUNDFONT", "/usr/share/sounds/sf2/FluidR3_GM.sf2")
RATE, SECONDS = 22_050, 30
_SLOT, _TICKS = SECONDS + 3, 960  # a clip and its ringing; ticks a second
_CLIPS_AT_ONCE = 40

# General MIDI programs for the bass, the middle and the top.
_ENSEMBLES = [([0, 1],) * 3] * 3 + [([6],) * 3, ([19, 16, 21],) * 3, ([24, 25, 46],) * 3, ([52, 53],) * 3]
_ENSEMBLES += [([42, 43, 48], [41, 48, 49], [40, 48, 73, 68])] * 2 + [
    ([70, 58], [60, 71, 57], [56, 73, 68, 71]),
    ([0], [0], [53, 40, 65, 52]),
]
_BAND = (
    [32, 33, 34, 35, 38, 39],
    [0, 4, 5, 16, 18, 25, 27, 29, 30, 48, 50, 88, 89, 90],
    [53, 54, 65, 80, 81, 26, 30, 22, 56, 11, 85],
)


@dataclass(frozen=True)
class Clip:
    """`music` is in seconds, or None for drums alone."""

    music: Music | None
    is_band: bool


def clip_of(music: Music, random: Random, is_band: bool) -> Clip:
    """Half a minute of the music at a plausible pace, now and then from its start or to its end."""
    pace = (
        augment.log_uniform(random, 0.14, 0.4)
        / np.diff(np.unique(music.onset.round(2)), append=music.onset[-1] + 1).mean()
    )
    music = replace(music, onset=(music.onset - music.onset[0]) * pace, duration=music.duration * pace)
    start = np.clip(random.uniform(-0.2, 1.1), 0, 1) * max(0, music.onset[-1] + 1 - SECONDS)
    music = music.keep((music.onset >= start) & (music.onset < start + SECONDS))
    onset = (music.onset - music.onset[0] + np.abs(random.normal(0, 0.012, len(music)))).clip(0, SECONDS)
    music = replace(
        music,
        onset=onset,
        duration=np.minimum(music.duration * random.uniform(0.75, 1.15), SECONDS + 0.5 - onset),
    )
    return Clip(augment.transposed(music.in_order(), int(random.integers(-5, 5))), is_band)


def _events(clip: Clip, random: Random) -> Iterator[tuple[float, list[int]]]:
    def note(
        time: float, length: float, channel: int, pitch: int, loudness: float
    ) -> list[tuple[float, list[int]]]:
        velocity = int(np.clip(loudness + random.normal(0, 9), 20, 127))
        return [
            (time, [0x90 | channel, pitch, velocity]),
            (time + max(length, 0.03), [0x80 | channel, pitch, 0]),
        ]

    if (music := clip.music) is not None:
        ensemble = _BAND if clip.is_band else _ENSEMBLES[random.integers(len(_ENSEMBLES))]
        for channel, programs in enumerate(ensemble):
            yield 0, [0xC0 | channel, int(random.choice(programs))]
            yield 0, [0xB0 | channel, 91, int(random.integers(20, 127))]  # reverb
            yield (
                0,
                [0xB0 | channel, 1, int(random.integers(90) * (channel == 2 and programs[0] > 25))],
            )  # vibrato
        register = np.digitize(music.pitch, np.quantile(music.pitch, [0.25, 0.65]), right=True)
        pitch = np.where(
            (register == 0) & clip.is_band,
            28 + (music.pitch - 28) % 12 + 12 * (music.pitch % 12 < 4),
            music.pitch,
        )
        loudness = random.uniform(60, 100, 3)
        for time, length, channel, own in zip(
            music.onset, music.duration, register.tolist(), pitch.clip(21, 108).tolist(), strict=True
        ):
            yield from note(time + 0.002, length, channel, own, loudness[channel])
    if music is None or (clip.is_band and random.random() < 0.85):
        yield 0, [0xC9, int(random.choice([0, 8, 16, 24, 25, 32]))]
        step, loudness = random.uniform(0.18, 0.35), random.uniform(60, 115)
        cymbal = int(random.choice([42, 42, 46, 51, 54, 69]))
        for count in range(int(SECONDS / step)):
            fill = [int(random.choice([41, 43, 45, 47, 48, 49, 50]))] * (count % 32 > 28)
            for drum in [
                cymbal,
                *[36] * (count % 4 == 0 or random.random() < 0.15),
                *[38] * (count % 4 == 2),
                *fill,
            ]:
                yield from note(count * step + 0.002, 0.1, 9, drum, loudness)


def render(clips: Sequence[Clip], random: Random) -> Iterator[np.ndarray]:
    """Each clip's mono samples at `RATE`, with a little noise. Many clips share one run of FluidSynth."""
    for first in range(0, len(clips), _CLIPS_AT_ONCE):
        batch = clips[first : first + _CLIPS_AT_ONCE]
        timed = [
            (round((slot * _SLOT + time) * _TICKS), bytes(message))
            for slot, clip in enumerate(batch)
            for time, message in _events(clip, random)
        ]
        track = events.write_track([*sorted(timed), (len(batch) * _SLOT * _TICKS, chunks.END_OF_TRACK)])
        with tempfile.TemporaryDirectory() as folder:
            midi, sound = Path(folder, "clips.mid"), Path(folder, "clips.wav")
            midi.write_bytes(chunks.join([track], _TICKS // 2))
            options = [
                "-ni",
                "-q",
                "-C0",
                "-g",
                "0.4",
                "-r",
                str(RATE),
                "-o",
                "synth.polyphony=48",
                "-F",
                sound,
            ]
            subprocess.run(["fluidsynth", *options, SOUNDFONT, midi], check=True, capture_output=True)
            for slot in range(len(batch)):
                samples = (
                    soundfile.read(sound, SECONDS * RATE, slot * _SLOT * RATE, dtype="float32")[0].sum(1) / 2
                )
                noise = random.standard_normal(len(samples), np.float32)
                yield samples + noise * float(samples.std() * augment.log_uniform(random, 0.003, 0.2))
