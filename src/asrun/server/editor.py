"""What the editor in the server's page is given."""

from asrun.core.transcript import Transcript
from asrun.formats.context import ExportContext
from asrun.formats.options import ExportOptions
from asrun.formats.page.layouts import subtitle_layouts
from asrun.formats.result import to_document
from asrun.server.responses import JsonObject


def for_editor(result: Transcript, export: ExportOptions) -> JsonObject:
    """A result and its subtitles, as the editor's backend gives them."""
    options = ExportOptions() if result.exports else export
    return {"result": to_document(result), "layouts": subtitle_layouts(ExportContext(result, "", options))}
