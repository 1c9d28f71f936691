"""Photos, uploads and downloads. Gradio's own file routes serve anyone who has the link; these ask who it is."""

from collections.abc import Awaitable, Callable
from functools import partial
from pathlib import Path
from typing import Any, get_args

import anyio
from pydantic import ValidationError
from starlette.background import BackgroundTask
from starlette.datastructures import QueryParams, UploadFile
from starlette.requests import Request
from starlette.responses import FileResponse, JSONResponse, PlainTextResponse, Response
from starlette.routing import BaseRoute, Mount, Route
from starlette.staticfiles import StaticFiles
from starlette.types import Scope

from fashion_demo.errors import FashionDemoError, InputError, StoreError
from fashion_demo.limits import MAX_QUEUE
from fashion_demo.photos import Photo
from fashion_demo.tables import TABLE_SUFFIXES
from fashion_demo.ui.exports.downloads import DOWNLOADS
from fashion_demo.ui.page import Click, respond
from fashion_demo.ui.server import uploads
from fashion_demo.ui.server.visitors import visitor_of
from fashion_demo.ui.studio import NeedsType, Studio
from fashion_demo.ui.tabs import lead
from fashion_demo.ui.views.pictures import Kind
from fashion_demo.ui.visit import Visit
from fashion_demo.ui.work import captions, items

STATIC = Path(__file__).parent.with_name("static")

_SIGN_IN = "Your sign-in has ended."


class _Scripts(StaticFiles):
    """Browsers ask whether each has changed, so that a page never runs an older release's."""

    async def get_response(self, path: str, scope: Scope) -> Response:
        response = await super().get_response(path, scope)
        response.headers["cache-control"] = "no-cache"
        return response


class Routes:
    def __init__(self, studio: Studio) -> None:
        self.studio = studio
        # Slow work has threads of its own, so that a rescore never waits for one.
        self._slow, self._pictures = anyio.CapacityLimiter(2), anyio.CapacityLimiter(2)

    def all(self) -> list[BaseRoute]:
        def route(path: str, handler: Callable[[Visit, Request], Awaitable[Response]], method: str) -> Route:
            async def answer(request: Request) -> Response:
                if request.state.visitor is None and "fashion-page" in request.headers:
                    return PlainTextResponse(_SIGN_IN, 401)
                try:
                    visit = Visit(self.studio, visitor_of(request), request.query_params.get("client"))
                    return await handler(visit, request)
                except FashionDemoError as error:
                    return PlainTextResponse(
                        str(error),
                        422 if isinstance(error, NeedsType) else 400 if isinstance(error, InputError) else 503,
                    )

            return Route(path, answer, methods=[method])

        return [
            Mount("/fashion/static", _Scripts(directory=STATIC)),
            route("/fashion/act", self._act, "POST"),
            route("/fashion/photo/{kind}", self._photo, "GET"),
            route("/fashion/download/{what}", self._download, "GET"),
            route("/fashion/upload", self._upload, "POST"),
            route("/gradio_api/upload", self._upload_for_api, "POST"),
        ]

    async def _act(self, visit: Visit, request: Request) -> Response:
        try:
            click = Click.model_validate_json(await request.body())
            return JSONResponse(await anyio.to_thread.run_sync(respond, visit, click))
        except ValidationError as error:
            raise InputError(f"That could not be done: {error.errors()[0]['msg'].lower()}.") from None

    async def _photo(self, visit: Visit, request: Request) -> Response:
        kind, ref = request.path_params["kind"], request.query_params.get("ref", "")

        def picture() -> bytes:
            if kind == "voted":
                votes = lead.everyones_votes(visit, id=ref.partition(".")[0])
                for item in (item for vote in votes for item in lead.voted_on(visit, vote) if item.ref == ref):
                    return self.studio.picture(item, "small")
            if kind not in get_args(Kind):
                raise InputError("There is no such photo.")
            return self.studio.picture(visit.item(ref), kind)

        content = await anyio.to_thread.run_sync(picture, limiter=self._pictures)
        return Response(content, media_type="image/webp", headers={"cache-control": "private, max-age=86400"})

    async def _download(self, visit: Visit, request: Request) -> Response:
        if (write := DOWNLOADS.get(request.path_params["what"])) is None:
            raise InputError("There is no such download.")
        path = uploads.new_place()
        try:
            name = await self._queued(partial(write, visit, request.query_params, path))
        except OSError as error:
            path.unlink(missing_ok=True)
            raise StoreError(f"The server cannot make the file now: {error.strerror}.") from error
        headers = {"cache-control": "no-store"}
        return FileResponse(path, headers=headers, filename=name, background=BackgroundTask(path.unlink))

    async def _upload(self, visit: Visit, request: Request) -> Response:
        path, name = await self._received(request)

        def add() -> dict[str, Any]:
            if name.lower().endswith(TABLE_SUFFIXES):
                return {"note": uploads.apply_table(visit, path, name)}
            photo = uploads.read_photo(path, name)
            return _add_photo(visit, photo, request.query_params)

        return JSONResponse(await self._queued(add))

    async def _upload_for_api(self, visit: Visit, request: Request) -> Response:
        path, _ = await self._received(request)
        return JSONResponse([str(path)])

    async def _received(self, request: Request) -> tuple[Path, str]:
        self._check_queue()
        try:
            async with request.form(max_files=1) as form:
                if not isinstance(upload := form.get("files"), UploadFile):
                    raise InputError("Send one file, in the field “files”.")
                path = await anyio.to_thread.run_sync(uploads.receive, upload)
                return path, uploads.file_name(upload.filename)
        except OSError as error:
            raise StoreError(f"The server cannot take files now: {error.strerror}.") from error

    async def _queued[Result](self, work: Callable[[], Result]) -> Result:
        self._check_queue()
        return await anyio.to_thread.run_sync(work, limiter=self._slow)

    def _check_queue(self) -> None:
        if self._slow.statistics().tasks_waiting >= MAX_QUEUE:
            raise StoreError("The server is busy. Try again in a minute.")


def _add_photo(visit: Visit, photo: Photo, query: QueryParams) -> dict[str, Any]:
    """A photo that was dropped by itself is searched for a whole outfit, and `next` is the action that shows it."""
    purpose, type_ = query.get("purpose"), query.get("type")
    if ref := query.get("replace"):
        items.set_photo(visit, ref, photo)
        added = [items.Added(ref, False)]
    elif purpose == "dresses":
        added = [items.Added(*captions.add_dress(visit, photo, insist=bool(type_)))]
    elif purpose == "items" and query.get("alone") == "true" and not type_:
        added = items.add_all(visit, photo)
    else:
        added = [items.add(visit, photo, type_)]
    then = ("items_found", {"found": [one._asdict() for one in added]}) if len(added) > 1 else None
    return {"refs": [one.ref for one in added], "new": any(one.new for one in added), "next": then}
