"""The characters of CEA-608, and the two-byte words that carry them."""

from collections.abc import Iterator
from functools import cache

from anyascii import anyascii

Unit = tuple[int, ...]
"""Words that are sent in successive frames."""

_BASIC = {chr(byte): byte for byte in range(0x20, 0x7F) if chr(byte) not in "*\\^_`{|}~"} | dict(
    zip("áéíóúç÷Ññ", b"*\\^_`{|}~", strict=True)
)
_SPECIAL = {character: code for code, character in enumerate("®°½¿™¢£♪à èâêîôû", 0x1130) if character != " "}
_EXTENDED_RUNS = {
    0x1220: "ÁÉÓÚÜü",
    0x1227: "¡*",
    0x122B: "©",
    0x1230: "ÀÂÇÈÊËëÎÏïÔÙùÛ«»",
    0x1320: "ÃãÍÌìÒòÕõ{}\\^_|~ÄäÖöß¥¤",
    0x1338: "ÅåØø",
}
_EXTENDED = {character: code for first, run in _EXTENDED_RUNS.items() for code, character in enumerate(run, first)}
CHARACTERS = frozenset(_BASIC | _SPECIAL | _EXTENDED)


def control(code: int) -> Unit:
    """A control code, sent twice in case one is damaged."""
    return (_word(*divmod(code, 256)),) * 2


def encode(line: str) -> Iterator[Unit]:
    waiting: list[int] = []
    for character in line:
        if character in _BASIC:
            waiting.append(_BASIC[character])
            if len(waiting) == 2:
                yield (_word(*waiting),)
                waiting = []
            continue
        if character in _EXTENDED:  # It replaces the character before it, which older decoders show in its place.
            waiting.append(_BASIC.get(anyascii(character)[0], _BASIC["-"]))
        yield ((_word(*waiting),) if waiting else ()) + control(_SPECIAL.get(character) or _EXTENDED[character])
        waiting = []
    if waiting:
        yield (_word(*waiting),)


@cache
def _word(first: int, second: int = 0) -> int:
    """Two bytes, each with odd parity."""
    high, low = (byte | 0x80 * (byte.bit_count() % 2 == 0) for byte in (first, second))
    return high << 8 | low
