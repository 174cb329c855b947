"""Standard MIDI files: `chunks` and `events` take the bytes apart, `mending` repairs, `reader` reads."""

from keylens.formats.midi.reader import read

__all__ = ["read"]
