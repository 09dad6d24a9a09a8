"""OpenAI's routes, and the health check."""

from typing import Any

from fastapi import APIRouter, Request, Response

from asrun import __version__
from asrun.core.progress import Progress
from asrun.pipeline.partial_text import TextHook
from asrun.server.errors import ApiError
from asrun.server.request import stored_model
from asrun.server.responses import JsonObject, response_for
from asrun.server.routes.state import Admitted, Server
from asrun.server.shots import with_shots_of
from asrun.server.streams import text_stream

routes = APIRouter()


@routes.post("/v1/audio/transcriptions")
async def transcriptions(http_request: Request, server: Server, admitted: Admitted) -> Response:
    upload, request = admitted.upload, admitted.request

    def transcribe(progress: Progress, on_text: TextHook) -> Any:
        transcript = server.service.transcribe(upload, request, progress, on_text if request.stream else None)
        if request.format in ("srt", "vtt"):
            transcript = with_shots_of(upload, transcript, server.export, progress)
        return transcript if request.stream else response_for(transcript, request, server.export)

    job = await admitted.exit_stack.enter_async_context(server.queue.job(http_request, transcribe))
    return await (text_stream(job, request) if request.stream else job.result())


@routes.post("/v1/audio/translations")
async def translations() -> Response:
    remedy = "send the recording to /v1/audio/transcriptions for its words in the language spoken"
    raise ApiError(f"asrun does not translate; {remedy}", code="translation_not_supported")


@routes.get("/v1/models")
async def models(server: Server) -> JsonObject:
    return {"object": "list", "data": [_model_document(name) for name in server.service.models]}


@routes.get("/v1/models/{name}")
async def model(name: str, server: Server) -> JsonObject:
    stored_model(name, server.service.models)
    return _model_document(name)


def _model_document(name: str) -> JsonObject:
    return {"id": name, "object": "model", "created": 0, "owned_by": "asrun"}


@routes.api_route("/health", methods=["GET", "HEAD"])
async def health(server: Server) -> JsonObject:
    return {
        "status": "ok",
        "version": __version__,
        "requests": server.queue.admitted,
        "capacity": server.queue.capacity,
    }
