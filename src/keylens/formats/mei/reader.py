"""Reads MEI in common notation. The movements of a file follow each other as one piece."""

from __future__ import annotations

from functools import lru_cache
from operator import itemgetter
from typing import TypeAlias

from keylens.errors import ReadError
from keylens.formats.builder import TIED_BACK, TIED_ON, PieceBuilder, check_note_count
from keylens.formats.mei.editing import XML_ID, settle
from keylens.formats.mei.staves import ALTERATIONS, Staff, Staves, declare_from_header, read_signature
from keylens.formats.spelling import spelled_pitch
from keylens.formats.xml_source import Element, bar_number, values_of
from keylens.piece import Piece

_LENGTHS = {"maxima": 32, "long": 16, "breve": 8} | {str(2**power): 4 / 2**power for power in range(12)}
_TIES = {"i": TIED_ON, "m": TIED_ON | TIED_BACK, "t": TIED_BACK}
_TIMED = frozenset(("note", "chord", "rest", "space", "tabGrp"))
_WHOLE_BARS = frozenset(("mRest", "mSpace", "mRpt", "multiRest", "multiRpt"))

# A note or a key signature, with its onset and duration, and the ties of its chord.
_Event: TypeAlias = "tuple[float, float, Element, int]"


def read_tree(root: Element) -> list[Piece]:
    documents = root.findall("mei") if root.tag == "meiCorpus" else [root]
    pieces = []
    for document in documents:
        music = document if document.tag == "music" else document.find("music")
        if music is not None:
            pieces.append(_Reader(music, document.find("meiHead")).piece())
    if not pieces:
        raise ReadError("it has an MEI header but no <music>")
    return pieces


class _Reader:
    def __init__(self, music: Element, header: Element | None) -> None:
        settle(music)
        self.music, self.builder = music, PieceBuilder()
        if header is not None:
            self.builder.title = header.findtext("fileDesc/titleStmt/title")
            declare_from_header(self.builder, header)
        self.staves = Staves(self.builder)
        self.ties: dict[str | None, int] = {}
        for tie in music.iter("tie"):
            for name, flag in ((_target(tie, "startid"), TIED_ON), (_target(tie, "endid"), TIED_BACK)):
                self.ties[name] = self.ties.get(name, 0) | flag
        self.tuplet_spans: dict[str | None, list[Element]] = {}
        for span in music.iter("tupletSpan"):
            self.tuplet_spans.setdefault(_target(span, "startid"), []).append(span)
        self.open_spans: list[Element] = []
        self.tied_alterations: dict[tuple[int, str, str], float] = {}
        self.last_length = "4"
        # Asking an element for an attribute is slow, so the rare ones are first looked for in the whole file.
        self.has_dot_elements = next(music.iter("dot"), None) is not None
        rare = (
            ".//note/@cue|.//chord/@cue",
            ".//note/@numbase|.//chord/@numbase|.//rest/@numbase",
            ".//note/@pname.ges|.//note/@oct.ges",
        )
        self.has_cues, self.has_ratios, self.has_gestures = (
            bool(music.xpath(f"boolean({path})")) for path in rare
        )

    def piece(self) -> Piece:
        for division in self.music.iter("score", "parts"):
            if division.tag == "score":
                self._read_sections(division)
            elif (parent := division.getparent()) is None or parent.find("score") is None:
                start = longest = self.builder.end
                for part in division.iterfind("part"):
                    self.builder.end, self.staves = start, Staves(self.builder)
                    self._read_sections(part)
                    longest = max(longest, self.builder.end)
                self.builder.end = longest
        return self.builder.build()

    def _read_sections(self, container: Element) -> None:
        if container.find("staff") is not None:  # Music without bars.
            self._read_measure(container)
            return
        for element in container:
            if element.tag == "measure":
                self._read_measure(element)
            elif element.tag in ("scoreDef", "staffDef"):
                with values_of(element):
                    self.staves.define(element, self.builder.end)
            else:
                self._read_sections(element)

    def _read_measure(self, measure: Element) -> None:
        builder, length, silent_bars = self.builder, 0.0, 1
        with values_of(measure):
            position = 0
            for element in measure.iter("staff", "staffDef", "tempo", "multiRest", "multiRpt"):
                if element.tag == "staff":
                    position += 1
                    events: list[_Event] = []
                    staff = self.staves[element.get("n", str(position))]
                    for layer in element.iter("layer"):
                        self.open_spans.clear()
                        length = max(length, self._read_layer(layer, staff, 0.0, 1.0, events))
                    self._sound(events, staff)
                elif element.tag == "staffDef":
                    self.staves.define(element, builder.end, str(position or 1))
                elif element.tag != "tempo":
                    silent_bars = int(element.get("num", "1"))
                elif tempo := element.get("midi.bpm") or element.get("mm"):
                    beat = (
                        1
                        if element.get("midi.bpm")
                        else _dotted(element.get("mm.unit", "4"), element.get("mm.dots"))
                    )
                    builder.add_tempo(builder.end, beat * float(tempo))
            builder.close_bar(bar_number(measure.get("n")), length or silent_bars * builder.bar_length)
        check_note_count(len(builder.notes))

    def _read_layer(
        self, container: Element, staff: Staff, now: float, scale: float, events: list[_Event]
    ) -> float:
        """Collect the events from `now` on, and give the time after them."""
        for element in container:
            tag = element.tag
            if tag in _TIMED:
                notes = [element] if tag == "note" else list(element.iter("note")) if len(element) else []
                duration = scale * self._length(element, notes, staff)
                if duration and not (self.has_cues and element.get("cue") == "true"):
                    ties = self._ties(element) if tag == "chord" else 0
                    events += [(now, duration * _share(note, element, notes), note, ties) for note in notes]
                else:
                    events += [(now, 0.0, note, 0) for note in notes]  # Its accidental still counts.
                now += duration
            elif tag == "tuplet":
                now = self._read_layer(element, staff, now, scale * _ratio(element), events)
            elif tag in ("fTrem", "graceGrp"):
                # Both notes of a fingered tremolo are written with the length of the whole.
                now = self._read_layer(element, staff, now, scale * (tag == "fTrem") / 2, events)
            elif tag == "keySig":
                events.append((now, 0.0, element, 0))
            elif tag in ("beatRpt", "halfmRpt"):
                now += self.builder.bar_length / 2 if tag == "halfmRpt" else self.builder.beat_length
            elif tag not in _WHOLE_BARS:
                now = self._read_layer(element, staff, now, scale, events)
        return now

    def _length(self, event: Element, notes: list[Element], staff: Staff) -> float:
        scale = self._span_scale([event, *notes]) if self.tuplet_spans else 1.0
        timed, length = event, event.get("dur")
        if length is None and notes:
            timed, length = notes[0], notes[0].get("dur")
        if event.get("grace") or (timed is not event and timed.get("grace")):
            return 0.0
        self.last_length = length or staff.default_length or self.last_length
        dots: str | int = event.get("dots") or (timed is not event and timed.get("dots")) or 0
        if not dots and self.has_dot_elements:
            dots = len(timed.findall("dot"))
        return (
            scale
            * _dotted(self.last_length, dots)
            * (_ratio(event) if self.has_ratios and event.get("numbase") else 1)
        )

    def _span_scale(self, members: list[Element]) -> float:
        if (
            not self.open_spans
            and members[0] is members[-1]
            and members[0].get(XML_ID) not in self.tuplet_spans
        ):
            return 1.0
        names, scale = dict.fromkeys(member.get(XML_ID, "?") for member in members), 1.0
        for name in names:
            self.open_spans += self.tuplet_spans.get(name, ())
        if self.open_spans:
            # A span may only restate a tuplet element that encloses the notes.
            if next(members[0].iterancestors("tuplet"), None) is None:
                for span in self.open_spans:
                    scale *= _ratio(span)
            self.open_spans = [span for span in self.open_spans if _target(span, "endid") not in names]
        return scale

    def _ties(self, element: Element) -> int:
        ties, marks = self.ties.get(element.get(XML_ID), 0) if self.ties else 0, element.get("tie")
        for mark in marks.split() if marks else ():
            ties |= _TIES.get(mark[0], 0)
        return ties

    def _sound(self, events: list[_Event], staff: Staff) -> None:
        """Give each note its accidental as a player would, reading all layers of the staff in order of time."""
        in_bar: dict[tuple[str, str], float] = {}
        start, (semitones, fifths) = self.builder.end, staff.transposition
        for onset, duration, note, ties in sorted(events, key=itemgetter(0)):
            if note.tag == "keySig":
                staff.signature, in_bar = read_signature(note), {}
                continue
            letter = ((self.has_gestures and note.get("pname.ges")) or note.get("pname") or "").upper()
            if not letter or staff.is_percussion:
                continue
            octave = note.get("oct") or staff.default_octave or note.get("oct.ges", "4")
            written, gestural = note.get("accid"), note.get("accid.ges")
            if len(note):
                for accidental in note.iter("accid"):
                    written, gestural = (
                        accidental.get("accid", written),
                        accidental.get("accid.ges", gestural),
                    )
            ties |= self._ties(note)
            if written:
                in_bar[letter, octave] = ALTERATIONS.get(gestural or written, 0)
            alteration = in_bar.get((letter, octave), staff.signature.get(letter, 0))
            if gestural:
                alteration = ALTERATIONS.get(gestural, 0)
            elif ties & TIED_BACK and not written:
                alteration = self.tied_alterations.get((staff.part, letter, octave), alteration)
            if ties & TIED_ON:
                self.tied_alterations[staff.part, letter, octave] = alteration
            if duration:
                pitch, spelling = spelled_pitch(
                    letter, alteration, (self.has_gestures and note.get("oct.ges")) or octave
                )
                staff.notes.append(
                    (start + onset, duration, pitch + semitones, staff.part, spelling + fifths, ties)
                )


def _target(element: Element, attribute: str) -> str:
    return element.get(attribute, "").lstrip("#")


@lru_cache(maxsize=256)
def _dotted(length: str, dots: str | int | None) -> float:
    if length not in _LENGTHS:
        raise ValueError(f"the length {length!r} is not of common notation")
    return _LENGTHS[length] * (2 - 0.5 ** int(dots or 0))


def _share(note: Element, event: Element, notes: list[Element]) -> float:
    """A note's length as a multiple of its chord's, from which it may differ."""
    if note is event or not (own := note.get("dur")):
        return 1.0
    timed = event if event.get("dur") else notes[0]
    dots = event.get("dots") or timed.get("dots")
    return _dotted(own, note.get("dots", event.get("dots"))) / _dotted(timed.get("dur", own), dots)


def _ratio(tuplet: Element) -> float:
    count = int(tuplet.get("num", "3"))
    usual = 1 << max(count.bit_length() - 1, 0)
    return int(tuplet.get("numbase", usual)) / count
