"""Checking parsed JSON against a dataclass, with pydantic."""

from functools import cache
from typing import TYPE_CHECKING, Any, TypeVar

if TYPE_CHECKING:
    from pydantic import TypeAdapter

_Value = TypeVar("_Value")


def validated(kind: type[_Value], value: object) -> _Value:
    """The value as an instance of `kind`. Raises pydantic's ValidationError, which is a ValueError."""
    instance: _Value = _adapter(kind).validate_python(value)  # type: ignore[arg-type]
    return instance


@cache
def _adapter(kind: Any) -> "TypeAdapter[Any]":
    from pydantic import TypeAdapter

    return TypeAdapter(kind)
