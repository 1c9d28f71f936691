"""Starting and stopping the server, with Gradio's open-by-default parts closed."""

import os
import signal
import threading

from fashion_demo.errors import InputError
from fashion_demo.limits import MAX_QUEUE
from fashion_demo.pilot.settings import Settings


def run(settings: Settings) -> None:
    from fashion_demo.ui.server import uploads

    # Gradio reads these when it is imported.
    os.environ.update(
        GRADIO_ANALYTICS_ENABLED="False",
        GRADIO_ANALYTICS_CACHE_FREQUENCY=str(10**12),  # or each call sums up the last 10,000 for a page that is off
        GRADIO_TEMP_DIR=str(uploads.folder()),
    )

    import gradio as gr
    import joblib
    import torch
    from starlette.middleware import Middleware

    from fashion_demo.ui.page import build_page
    from fashion_demo.ui.server.routes import STATIC, Routes
    from fashion_demo.ui.server.visitors import Gate
    from fashion_demo.ui.studio import Studio

    # A container can see far more cores than it may use, and torch would start a thread for each.
    torch.set_num_threads(min(torch.get_num_threads(), joblib.cpu_count()))
    studio = Studio(settings)
    page = build_page(studio).queue(max_size=MAX_QUEUE, api_open=False)
    for block in page.blocks.values():
        block.async_move_resource_to_block_cache = _leave_in_place
    styles = "".join(path.read_text(encoding="utf-8") for path in sorted(STATIC.glob("*.css")))
    theme = gr.themes.Base(primary_hue="stone", neutral_hue="stone", font=["system-ui"], font_mono=["monospace"])
    stopping = threading.Event()
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, lambda *_: stopping.set())
    try:
        page.launch(
            server_name=settings.address,
            server_port=settings.port,
            auth=list(settings.users.items()) or None,
            app_kwargs={"routes": Routes(studio).all(), "middleware": [Middleware(Gate, settings=settings)]},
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
    print(f"Fashion Demo is at {page.local_url}", flush=True)
    studio.start()
    while not stopping.wait(0.5):
        pass
    page.close(verbose=False)
    studio.stop()


async def _leave_in_place(path: str | None) -> str | None:
    """Gradio would download a file that is given as a URL. `uploads.taken` refuses it instead."""
    return path
