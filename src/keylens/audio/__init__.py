"""Recordings: `decoding` gives samples in blocks, `chroma` turns them into pitch-class strengths.

A recording is a `Piece` whose notes hold its chroma. Each frame gives a note for each pitch class of the bass
and of the treble, which fills as much of the frame as the pitch class is strong. A quarter is a second. So
passages, totals, windows and pictures work on recordings as they do on scores.
"""
