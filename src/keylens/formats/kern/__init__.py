"""Humdrum kern: `tokens` parses fields, `spines` follows the columns, `reader` finds the times."""

from keylens.formats.kern.reader import read

__all__ = ["read"]
