"""What the text formats share: decoding, and a bounded cache of parsed tokens."""

from __future__ import annotations

import json
from collections.abc import Callable
from typing import TypeVar

_Parsed = TypeVar("_Parsed")


def decode(data: bytes) -> str:
    """Text whose music is ASCII, with plain newlines. A replaced character in a title does no harm."""
    # json's helper is the standard library's reader of byte-order marks.
    text = data.decode(json.detect_encoding(data), errors="replace")
    return text.replace("\r\n", "\n").replace("\r", "\n") if "\r" in text else text


class TokenCache(dict[str, _Parsed]):
    """Parses each distinct token once. Music repeats its tokens, so most lookups run at C speed."""

    def __init__(self, parse: Callable[[str], _Parsed], limit: int = 100_000) -> None:
        self._parse = parse
        self._limit = limit

    def __missing__(self, token: str) -> _Parsed:
        parsed = self._parse(token)
        if len(token) <= 120:
            if len(self) >= self._limit:
                self.clear()
            self[token] = parsed
        return parsed
