"""Making a correction of the transcript in the text of a cue too, which its user may have shortened or reworded."""

from collections.abc import Iterable, Sequence

from asrun.formats.tokens import diff, lines_of, match_key
from asrun.text.scripts import TOKEN

_USUAL_WIDTH, _MOST_GROWTH = 37, 10
"""Characters. A line that grows by more than this beyond the usual width, or its own, needs new breaks."""


def updated_text(text: str, old: str | None, new: str) -> str | None:
    """A cue's text once the words under it have changed from `old` to `new`. None if it takes a person to say.

    Where the old words are no longer known, a cue follows only if it differs from the new ones in one place.
    """
    shown, after = TOKEN.findall(text), TOKEN.findall(new)
    if old is None:
        changes = [tag for tag, *_ in diff(shown, after) if tag != "equal"]
        if shown and (len(changes) > 1 or "insert" in changes):
            return None
    before = shown if old is None else TOKEN.findall(old)
    if not shown:
        return text if before or old is None or not after else None
    if (merged := _merged(shown, before, after)) is None or _deleted(before, after) & set(map(match_key, merged)):
        return None
    lines = lines_of("".join(merged))
    widest = max(_USUAL_WIDTH, *map(len, text.split("\n"))) + _MOST_GROWTH
    return "\n".join(lines) if lines and max(map(len, lines)) <= widest else None


def without(text: str, old: str, new: str) -> str:
    """A cue's text without the words that `old` has and `new` lacks."""
    deleted = _deleted(TOKEN.findall(old), TOKEN.findall(new))
    return "".join(token for token in TOKEN.findall(text) if match_key(token) not in deleted).strip()


def only_with(text: str, words: str) -> str:
    """A cue's text without any word that is not among `words`."""
    return without(text, text, words)


def _merged(shown: Sequence[str], before: Sequence[str], after: Sequence[str]) -> list[str] | None:
    """`shown` with the changes from `before` to `after`. Changes to words that it leaves out are passed over."""
    places: dict[int, int] = {}
    left_out: set[int] = set()
    for tag, said, in_cue in diff(before, shown):
        if tag == "equal":
            places.update(zip(said, in_cue, strict=True))
        elif tag == "delete":
            left_out.update(said)
    merged, has = list(shown), f" {' '.join(map(match_key, shown))} "
    for tag, replaced, typed in reversed(diff(before, after)):
        pieces, first = [after[number] for number in typed], replaced.start
        if tag == "equal":  # Only their case or punctuation can have changed.
            for number, piece in zip(replaced, pieces, strict=True):
                if number in places and shown[places[number]].strip() == before[number].strip():
                    _put(merged, places[number], places[number] + 1, [piece])
            continue
        found = [places[number] for number in replaced if number in places]
        neighbours = [number for number in (first - 1, replaced.stop) if 0 <= number < len(before)]
        if found and (len(found) == len(replaced) or (not pieces and left_out >= set(replaced) - places.keys())):
            _put(merged, found[0], found[-1] + 1, pieces)
        elif left_out.issuperset(replaced) if replaced else left_out.intersection(neighbours):
            continue
        elif not found and f" {' '.join(map(match_key, pieces))} " in has and (replaced or not _is_gap(places, first)):
            continue  # The cue has the change already.
        elif not replaced and neighbours and places.keys() >= set(neighbours):
            place = places[first - 1] + 1 if first else places[0]
            _put(merged, place, place, pieces)
        elif pieces or found:
            return None
    return merged


def _is_gap(places: dict[int, int], number: int) -> bool:
    """Whether a cue has nothing between a word and the one before it."""
    return number in places and places[number] == (places.get(number - 1, -2) + 1 if number else 0)


def _put(tokens: list[str], first: int, stop: int, pieces: Sequence[str]) -> None:
    """Replace some tokens, and keep any line break among them."""
    new = list(pieces)
    if first == stop == 0 and new:
        tokens[0] = " " * new[-1].startswith(" ") + tokens[0]
    for offset, token in enumerate(tokens[first:stop]):
        if "\n" in token and offset < len(new):
            new[offset] = "\n" + new[offset].lstrip()
        elif "\n" in token and stop < len(tokens):
            tokens[stop] = "\n" + tokens[stop].lstrip()
    tokens[first:stop] = new


def _deleted(before: Iterable[str], after: Iterable[str]) -> set[str]:
    return set(map(match_key, before)) - set(map(match_key, after))
