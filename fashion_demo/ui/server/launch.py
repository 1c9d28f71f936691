"""Starting and stopping the server."""

import signal
import threading

from starlette.middleware import Middleware
lazy import gradio as gr
lazy import joblib
lazy import torch

from fashion_demo.errors import InputError, StoreError
from fashion_demo.limits import MAX_QUEUE
from fashion_demo.pilot.settings import Settings
from fashion_demo.ui.server import gradio_internals, uploads
from fashion_demo.ui.server.gate import Gate
from fashion_demo.ui.server.logins import Logins
lazy from fashion_demo.ui.page import build_page
lazy from fashion_demo.ui.server.routes import STATIC, Routes
lazy from fashion_demo.ui.studio import Studio

_SPACE_PORTS = "A Space can connect out only on ports 80, 443 and 8080. Use FASHION_DEMO_MIRROR in place of the URL."


def run(settings: Settings) -> None:
    gradio_internals.configure(uploads.folder())
    # A container can see far more cores than it may use, and torch would start a thread for each.
    torch.set_num_threads(min(torch.get_num_threads(), joblib.cpu_count()))
    try:
        studio = Studio(settings)
    except StoreError as error:
        if settings.on_space and settings.database_url:
            raise StoreError(f"{error} {_SPACE_PORTS}") from error
        raise
    page = build_page(studio).queue(max_size=MAX_QUEUE, api_open=False)
    gradio_internals.stop_downloads(page)
    logins = Logins(settings)
    routes = [*logins.routes(), *Routes(studio).all()]
    gate = Middleware(Gate, settings=settings, logins=logins, own_routes=routes)
    styles = "".join(path.read_text(encoding="utf-8") for path in sorted(STATIC.glob("*.css")))
    theme = gr.themes.Base(primary_hue="stone", neutral_hue="stone", font=["system-ui"], font_mono=["monospace"])
    stopping = threading.Event()
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, lambda *_: stopping.set())
    try:
        page.launch(
            server_name=settings.address,
            server_port=settings.port,
            root_path=settings.root_path,
            app_kwargs={"routes": list(routes), "middleware": [gate]},
            theme=theme.set(body_background_fill="#fbf9f6", body_background_fill_dark="#171513"),
            head=f"<style>{styles}</style>",
            favicon_path=STATIC / "icon.svg",
            footer_links=["api"],
            state_session_capacity=1000,
            prevent_thread_lock=True,
            quiet=True,
            share=False,
            ssr_mode=False,
            run_history=False,
            enable_monitoring=False,
            mcp_server=False,
            pwa=False,
        )
    except OSError as error:
        raise InputError(
            f"{settings.address} port {settings.port} is in use or closed. Choose another with --port."
        ) from error
    print(f"Fashion Demo is at {page.local_url}{f'{settings.root_path}/'[1:]}", flush=True)
    studio.start()
    while not stopping.wait(0.5):
        pass
    page.close(verbose=False)
    studio.stop()
