"""The paragraphs of a Word document, as they read with every tracked change accepted."""

import re
import zipfile
import zlib
from collections.abc import Iterator
from io import BytesIO
from pathlib import Path
from typing import Any

import docx
from docx.oxml.ns import qn

from asrun.core.errors import InputError
from asrun.formats.readers.block import Block

_MOST_XML_MEGABYTES, _MOST_UNPACKED_MEGABYTES = 50, 300
_PARAGRAPH, _RUN, _TEXT, _VALUE = qn("w:p"), qn("w:r"), qn("w:t"), qn("w:val")
_CHARACTERS = {qn("w:tab"): " ", qn("w:ptab"): " ", qn("w:br"): "\n", qn("w:cr"): "\n", qn("w:noBreakHyphen"): "-"}
_REMOVED = (qn("w:del"), qn("w:moveFrom"))
_OLDER_COPY = "{http://schemas.openxmlformats.org/markup-compatibility/2006}Fallback"
_SKIPPED = {*_REMOVED, _OLDER_COPY, qn("w:pPr"), qn("w:rt")}
_UNSHOWN = (qn("w:vanish"), qn("w:strike"), qn("w:dstrike"))
_HEADING_STYLE = re.compile(r"heading \d|title|subtitle|toc \d|toc heading", re.IGNORECASE)


def word_paragraphs(data: bytes, path: Path) -> list[Block]:
    """The body's paragraphs in reading order, with those of tables and text boxes."""
    try:
        _check_size(zipfile.ZipFile(BytesIO(data)), path)
        document = docx.Document(BytesIO(data))
        headings = _heading_styles(document.styles.element)
    except (zipfile.BadZipFile, zlib.error, EOFError, KeyError, RuntimeError, SyntaxError, ValueError) as error:
        raise InputError(f"{path} is not a Word document, or is damaged; save it again as .docx or .txt") from error
    blocks, carried = [], ""
    for paragraph in document.element.iter(_PARAGRAPH):
        if any(ancestor.tag in _SKIPPED for ancestor in paragraph.iterancestors()):
            continue
        text, carried = carried + "".join(_text(paragraph)), ""
        if any(paragraph.find(f"{qn('w:pPr')}/{qn('w:rPr')}/{tag}") is not None for tag in _REMOVED):
            carried = text  # Its paragraph mark was deleted, so it runs on into the next.
        else:
            blocks.append(Block(text, heading=paragraph.style in headings))
    return [*blocks, Block(carried)]


def _check_size(archive: zipfile.ZipFile, path: Path) -> None:
    parts = archive.infolist()
    xml = sum(part.file_size for part in parts if part.filename.endswith((".xml", ".rels")))
    if xml > _MOST_XML_MEGABYTES * 10**6 or sum(part.file_size for part in parts) > _MOST_UNPACKED_MEGABYTES * 10**6:
        limits = f"{_MOST_XML_MEGABYTES} MB of text or {_MOST_UNPACKED_MEGABYTES} MB in all"
        raise InputError(f"{path} unpacks to over {limits}; save it as plain text")


def _heading_styles(styles: Any) -> set[str]:
    """The ids of the built-in heading styles and of those based on one. Word translates ids, but not these names."""
    found = {style.styleId for style in styles.style_lst if _HEADING_STYLE.fullmatch(style.name_val or "")}
    return found | {style.styleId for style in styles.style_lst if style.basedOn_val in found}


def _text(element: Any) -> Iterator[str]:
    """An element's text, with the tracked insertions and content controls that python-docx leaves out."""
    for child in element:
        if child.tag == _TEXT:
            yield child.text or ""
        elif child.tag in _CHARACTERS:
            yield _CHARACTERS[child.tag]
        elif child.tag not in _SKIPPED and child.tag != _PARAGRAPH and not (child.tag == _RUN and _is_unshown(child)):
            yield from _text(child)


def _is_unshown(run: Any) -> bool:
    """Whether a run is hidden or struck through."""
    properties = () if run.rPr is None else run.rPr
    return any(one.tag in _UNSHOWN and one.get(_VALUE) not in ("0", "false", "off") for one in properties)
