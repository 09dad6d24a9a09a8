"""Programme scripts: plain text, one speech or one direction to a line.

[cast ANCHOR ljspeech]        who speaks with which voice; then, optionally, a pitch ratio and "telephone"
[theme 4] [sting 2.5]         music alone, for so many seconds
[bed 4] ... [fade]            the theme plays alone for so many seconds, then runs under speech until it fades
[story]                       a story starts with the next speech
ANCHOR: Words to be said.
"""

from dataclasses import dataclass
from pathlib import Path


@dataclass(frozen=True)
class Speech:
    speaker: str
    text: str


@dataclass(frozen=True)
class Direction:
    name: str
    arguments: tuple[str, ...]


def read_script(path: Path) -> list[Speech | Direction]:
    lines: list[Speech | Direction] = []
    for line in filter(None, path.read_text(encoding="utf-8").splitlines()):
        if line.startswith("["):
            name, *arguments = line.strip("[]").split()
            lines.append(Direction(name, tuple(arguments)))
        else:
            lines.append(Speech(*line.split(": ", 1)))
    return lines
