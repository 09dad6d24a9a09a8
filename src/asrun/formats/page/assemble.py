"""The player page: its markup, styles and scripts, and a result, in one HTML file."""

import json
import re
from dataclasses import replace
from functools import cache
from html import escape
from importlib.resources import files
from urllib.parse import quote

from asrun.core.waveform import DECIBELS_A_STEP, DIGITS, LEVELS_A_SECOND
from asrun.formats.context import ExportContext
from asrun.formats.page.layouts import subtitle_layouts
from asrun.formats.result import to_document
from asrun.text.folding import ACCENTS, PLAIN_LETTERS, SPOKEN_SIGNS
from asrun.text.scripts import TOKEN, UNSPACED

_SCRIPTS = (
    *("common", "elements", "text", "spans", "corrections", "records", "store", "mp3", "player", "timeline"),
    *("waveform", "timing", "editor", "speakers", "transcript", "contents", "replace", "find", "dialogs", "cues"),
    *("faults", "subtitles"),
)
_FILE_BACKEND = ("storage", "file_backend")
_RULES = {
    "unspaced": UNSPACED.pattern,
    "token": TOKEN.pattern,
    "accents": ACCENTS,
    "plain_letters": PLAIN_LETTERS,
    "signs": "".join(SPOKEN_SIGNS),
    "waveform": {"digits": DIGITS, "rate": LEVELS_A_SECOND, "step": DECIBELS_A_STEP},
}


def to_html(context: ExportContext) -> bytes:
    path, transcript = context.source or (f"{context.name}.json", context.transcript)
    layouts = subtitle_layouts(replace(context, transcript=transcript))
    result_url = "./" + quote(path, errors="replace")
    return assemble(_compact(to_document(transcript)), context.name, result_url=result_url, layouts=_compact(layouts))


def assemble(
    result: str,
    name: str,
    *,
    result_url: str,
    layouts: str = "[]",
    backend: str | None = None,
) -> bytes:
    """The page for a result's JSON, which lies at `result_url`, and for the JSON of its `subtitle_layouts`.

    `backend` is a script that loads and saves in another way: see `Backend` in types.d.ts. It may connect to the
    page's own origin.
    """
    settings = {"name": name, "result": result_url, **_RULES}
    scripts = (*map(_script, _SCRIPTS), *([backend] if backend else map(_script, _FILE_BACKEND)), _script("main"))
    data = {"settings": json.dumps(settings), "result": result, "layouts": layouts}
    parts = {
        "title": escape(name),
        "css": read_asset("page.css"),
        "scripts": "\n".join(scripts),
        "connect": "'self'" if backend else "'none'",
        # Without "<", no text can close the element that holds it.
        **{slot: text.replace("<", "\\u003c") for slot, text in data.items()},
    }
    pieces = re.split(r"\{\{(\w+)\}\}", read_asset("page.html"))
    pieces[1::2] = (parts[slot] for slot in pieces[1::2])
    return b"".join(piece.encode(errors="replace") for piece in pieces)


def _compact(value: object) -> str:
    return json.dumps(value, ensure_ascii=False, separators=(",", ":"))


def _script(name: str) -> str:
    return read_asset(f"{name}.js")


@cache
def read_asset(name: str) -> str:
    """The text of one of the page's source files."""
    return files("asrun.formats.page").joinpath(name).read_text(encoding="utf-8")
