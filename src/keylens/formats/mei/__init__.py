"""MEI: `editing` settles on one text, `staves` keeps the definitions, `reader` walks the music."""

from keylens.formats.mei.reader import read_tree

__all__ = ["read_tree"]
