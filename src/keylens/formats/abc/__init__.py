"""ABC 2.1: `book` finds the tunes, `fields` reads their settings, `tune` reads their music."""

from keylens.formats.abc.book import read

__all__ = ["read"]
