"""The page's own files, and what it is told of the server."""

from functools import cache
from importlib.resources import files
from pathlib import PurePosixPath

from fastapi import APIRouter, Response
from starlette.responses import HTMLResponse

from asrun.formats.page.assemble import assemble, read_asset
from asrun.recognition.languages import NAMES
from asrun.server.downloads import MENU
from asrun.server.errors import ApiError
from asrun.server.responses import JsonObject
from asrun.server.routes.state import Server
from asrun.workspace.browsing import PAGE
from asrun.workspace.folder import readable

routes = APIRouter()

_POLICY = (
    "default-src 'none'; script-src 'self'; style-src 'self'; connect-src 'self'; img-src 'self' data:; "
    "media-src 'self'; frame-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'"
)
_MEDIA_TYPES = {".js": "text/javascript", ".css": "text/css", ".svg": "image/svg+xml"}


@routes.get("/")
async def front_page() -> Response:
    return HTMLResponse(_assets()["index.html"], headers={"content-security-policy": _POLICY})


@routes.get("/static/{name:path}")
async def static_file(name: str) -> Response:
    if name not in _assets() or not (media_type := _MEDIA_TYPES.get(PurePosixPath(name).suffix)):
        raise ApiError("the page has no such file", status=404)
    return Response(_assets()[name], media_type=media_type)


@routes.get("/editor")
def editor() -> Response:
    """The editor with no result in it. The page shows it in a frame, and is its backend."""
    content = assemble("{}", "Editor", result_url="", backend=_assets()["frame/bridge.js"].decode())
    return HTMLResponse(content, headers={"content-security-policy": "frame-ancestors 'self'"})


@cache
def _assets() -> dict[str, bytes]:
    top = files("asrun.server.page")
    folders = {"": top, "views/": top / "views", "frame/": top / "frame"}
    return {"common.js": read_asset("common.js").encode()} | {
        at + file.name: file.read_bytes()
        for at, folder in folders.items()
        for file in folder.iterdir()
        if file.is_file()
    }


@routes.get("/page/about")
def about(server: Server) -> JsonObject:
    """What the page needs to know before anything is uploaded."""
    languages = server.service.languages
    return {
        "workspace": server.workspace and (readable(server.workspace.folder.root.name) or "Workspace"),
        "has_key": server.options.api_key is not None,
        "most_megabytes": server.options.max_upload_mb,
        "languages": [
            {"code": code, "name": NAMES[code], "stored": languages[code]}
            for code in sorted(NAMES, key=NAMES.__getitem__)
        ],
        "downloads": MENU,
        "page_size": PAGE,
    }
