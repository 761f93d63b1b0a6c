"""The one place where the bytes of a user's file become text."""

from collections.abc import Iterable, Iterator

import webencodings


def decode(chunks: Iterable[bytes], encoding: str = "utf-8") -> Iterator[str]:
    """As a browser does: a byte-order mark outranks `encoding`, and a bad byte becomes U+FFFD."""
    pieces: Iterator[str] = webencodings.iter_decode(chunks, encoding)[0]
    return pieces
