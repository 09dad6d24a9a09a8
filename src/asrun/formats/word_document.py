"""The transcript as a Word document, with Word's own heading styles for its stories."""

import zipfile
from io import BytesIO
from typing import Any

from asrun.formats.context import ExportContext
from asrun.formats.outline import Heading, Paragraph, outline
from asrun.formats.subtitles.direction import base_direction
from asrun.formats.words import one_line

_LONGEST_PROPERTY = 255


def to_docx(context: ExportContext) -> bytes:
    import docx
    from docx.enum.style import WD_STYLE_TYPE
    from docx.shared import RGBColor

    document, title = docx.Document(), _valid(one_line(context.name))
    # The template's author, comment and dates are not this document's.
    del document.core_properties._element[:]
    document.core_properties.title = title[:_LONGEST_PROPERTY]
    styles: Any = document.styles
    styles.add_style("Time", WD_STYLE_TYPE.CHARACTER).font.color.rgb = RGBColor(0x66, 0x66, 0x66)
    styles.add_style("Speaker", WD_STYLE_TYPE.CHARACTER).font.bold = True
    document.add_heading(title, 0)
    for part in outline(context.transcript):
        if isinstance(part, Heading):
            document.add_heading(_valid(part.title), 1)
            if part.keywords:
                document.add_paragraph(_valid(part.keywords), "Subtitle")
        else:
            _fill(document.add_paragraph(), part)
    document.save(saved := BytesIO())
    return _undated(saved)


def _fill(paragraph: Any, part: Paragraph) -> None:
    from docx.enum.text import WD_COLOR_INDEX
    from docx.oxml import OxmlElement
    from docx.oxml.ns import qn

    # Styles are set by id, since python-docx searches every style for a name.
    paragraph.add_run(part.time).element.style = "Time"
    if part.speaker:
        paragraph.add_run(" ")
        name = paragraph.add_run(_valid(part.speaker))
        name.element.style = "Speaker"
        name.font.highlight_color = WD_COLOR_INDEX.YELLOW if part.is_unsure else None
    text = paragraph.add_run(f" {_valid(part.text)}")
    is_right_to_left = base_direction(part.text, part.language) == "rtl"
    if is_right_to_left:
        text.font.rtl = True
        paragraph.paragraph_format.element.get_or_add_pPr().append(OxmlElement("w:bidi"))
    if part.language:  # For the spelling checker.
        language = {qn("w:bidi" if is_right_to_left else "w:val"): _valid(one_line(part.language))}
        text.element.get_or_add_rPr().append(OxmlElement("w:lang", language))


def _valid(text: str) -> str:
    """The text without lone surrogates, which a file name may have and XML may not."""
    return text.encode(errors="replace").decode()


def _undated(saved: BytesIO) -> bytes:
    """The same archive without the time of saving, so that an unchanged transcript gives an unchanged file."""
    with zipfile.ZipFile(saved) as dated, zipfile.ZipFile(packed := BytesIO(), "w") as undated:
        for name in dated.namelist():
            undated.writestr(zipfile.ZipInfo(name), dated.read(name), zipfile.ZIP_DEFLATED)
    return packed.getvalue()
