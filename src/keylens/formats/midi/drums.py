"""Which channels play drums, and when: channel 10, Roland GS rhythm parts, and GM2 or XG drum banks."""

from __future__ import annotations

import re
from bisect import bisect_right
from collections.abc import Iterable, Iterator
from itertools import chain

from keylens.formats.midi.events import CONTROL, SYSEX, Event

GENERAL_MIDI_DRUMS = 9

_GS_RHYTHM_PART = re.compile(rb"\x41.\x42\x12\x40([\x10-\x1f])\x15(.)", re.DOTALL)
_XG_PART_MODE = re.compile(rb"\x43[\x10-\x1f]\x4c\x08([\x00-\x0f])\x07(.)", re.DOTALL)
_XG_ON = re.compile(rb"\x43[\x10-\x1f]\x4c\x00\x00\x7e\x00")
_GM2_ON = re.compile(rb"\x7e.\x09\x03\xf7", re.DOTALL)
# A choice of a drum bank off channel 10, or of a melodic one on it, perhaps under running status.
_DRUM_BANK = re.compile(rb"[\xb0-\xb8\xba-\xbf](?:[\x00-\x7f]{3}){0,8}\x00[\x78\x7e\x7f]|\xb9\x00\x79")
_GS_CHANNELS = (9, 0, 1, 2, 3, 4, 5, 6, 7, 8, 10, 11, 12, 13, 14, 15)


def may_move_drums(data: bytes) -> bool:
    """A quick test of the raw bytes: if it fails, the drums are on channel 10 alone."""
    if any(is_drum != (channel == GENERAL_MIDI_DRUMS) for channel, is_drum in _part_modes(data)):
        return True
    return bool((_XG_ON.search(data) or _GM2_ON.search(data)) and _DRUM_BANK.search(data))


def _part_modes(data: bytes) -> Iterator[tuple[int, bool]]:
    """Each channel that a GS or XG message in these bytes sets, and whether to drums."""
    yield from ((_GS_CHANNELS[part[0] & 0x0F], mode != b"\0") for part, mode in _GS_RHYTHM_PART.findall(data))
    yield from ((part[0], mode != b"\0") for part, mode in _XG_PART_MODE.findall(data))


class DrumMap:
    def __init__(self, data: bytes, tracks: Iterable[Iterable[Event]]) -> None:
        self._ticks: list[list[int]] = [[-1] for _ in range(16)]
        self._states = [[channel == GENERAL_MIDI_DRUMS] for channel in range(16)]
        if not may_move_drums(data):
            return
        banks = {120: True, 121: False} if _GM2_ON.search(data) else {}
        banks |= {126: True, 127: True} if _XG_ON.search(data) else {}
        settings = (
            event for event in chain(*tracks) if event.status == SYSEX or event.status & 0xF0 == CONTROL
        )
        for event in sorted(settings, key=lambda event: event.tick):
            body = data[event.start : event.end]
            if event.status == SYSEX:
                for channel, is_drum in _part_modes(body):
                    self._set(channel, event.tick, is_drum)
            elif banks and body[0] == 0:
                channel = event.status & 0x0F
                self._set(channel, event.tick, banks.get(body[1], channel == GENERAL_MIDI_DRUMS))

    def _set(self, channel: int, tick: int, is_drum: bool) -> None:
        self._ticks[channel].append(tick)
        self._states[channel].append(is_drum)

    def is_drum(self, channel: int, tick: int) -> bool:
        return self._states[channel][bisect_right(self._ticks[channel], tick) - 1]
