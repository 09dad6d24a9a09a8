"""Keeping the keys that other programs add to a result file, at any depth."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, is_dataclass, replace
from typing import Any

from asrun.core.corrections import UnknownKeys
from asrun.core.time import Span
from asrun.core.transcript import Transcript, Utterance, Word
from asrun.formats.span_index import SpanIndex

_DERIVED = {Transcript: {"format_version", "text", "baseline"}, Utterance: {"id", "text", "check"}}
_WORD_KEYS = {"start", "end", "word", "probability"}
_IDENTIFIERS = ("id", "name", "path", "number")
_Step = str | int | Span


@dataclass(frozen=True)
class _Item(Span):
    entry: dict[str, Any]


def find_unknown_keys(parsed: Any, entry: dict[str, Any], path: tuple[_Step, ...] = ()) -> Iterator[UnknownKeys]:
    """The keys of a JSON object, and of those inside it, that the dataclass parsed from it has no field for."""
    fields = {key: value for key, value in vars(parsed).items() if key != "unknown_keys"}
    if extra := entry.keys() - fields.keys() - _DERIVED.get(type(parsed), set()):
        yield UnknownKeys(path, {key: value for key, value in entry.items() if key in extra})
    for key, value in fields.items():
        if isinstance(value, tuple) and value and is_dataclass(value[0]):
            for item, inner in zip(value, entry[key], strict=True):
                if inner.keys() == _WORD_KEYS and type(item) is Word:  # Nearly all of a result.
                    continue
                step = Span(item.start, item.end) if isinstance(item, Span) else _identifier(inner)
                yield from find_unknown_keys(item, inner, (*path, key, step))
        elif key in entry and hasattr(value, "__dataclass_fields__"):
            yield from find_unknown_keys(value, entry[key], (*path, key))


def restore_unknown_keys(document: dict[str, Any], unknown: Iterable[UnknownKeys]) -> None:
    """Put keys back on the objects that they came from, or on those now in their place. A deleted one loses its own."""
    indexes: dict[int, SpanIndex[_Item]] = {}

    def follow(place: Any, step: _Step) -> Any:
        if not isinstance(place, list):
            return place and place.get(step)
        if not isinstance(step, Span):
            return next((entry for entry in place if _identifier(entry) == step), None)
        if id(place) not in indexes:
            indexes[id(place)] = SpanIndex(_Item(entry["start"], entry["end"], entry) for entry in place)
        item = indexes[id(place)].best_match(step)
        return item and item.entry

    for keys in unknown:
        place: Any = document
        for step in keys.path:
            place = follow(place, step)
        if place:
            place.update({key: value for key, value in keys.values.items() if key not in place})


def with_speakers_renamed(unknown: Iterable[UnknownKeys], names: Mapping[str, str]) -> tuple[UnknownKeys, ...]:
    """The keys, with those of each speaker's entry under that speaker's new name."""
    return tuple(
        replace(keys, path=("speakers", names.get(str(keys.path[1]), keys.path[1])))
        if keys.path[:1] == ("speakers",)
        else keys
        for keys in unknown
    )


def _identifier(entry: dict[str, Any]) -> Any:
    return next((entry[key] for key in _IDENTIFIERS if key in entry), None)
