"""The built site on loopback, under a sub-path, and a browser that works in it."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from typing import Any

from playwright.sync_api import Page

SUB_PATH = "/some/where/"
NOTEBOOK = "jupyterapp.shell.currentWidget"


class Handler(SimpleHTTPRequestHandler):
    """As plain as a server can be: no compression, and no special headers."""

    server: Any

    def translate_path(self, path: str) -> str:
        is_inside = path.startswith(SUB_PATH)
        return super().translate_path(path.removeprefix(SUB_PATH[:-1])) if is_inside else ""

    def send_header(self, keyword: str, value: str) -> None:
        if keyword == "Content-Length":
            self.server.sent.append((self.path, int(value)))
        super().send_header(keyword, value)

    def log_message(self, *arguments: Any) -> None:
        pass


@contextmanager
def served(site: Path) -> Iterator[tuple[str, list[tuple[str, int]]]]:
    """Give the site's address, and a growing list of what has been sent, with the sizes."""
    server: Any = ThreadingHTTPServer(("127.0.0.1", 0), partial(Handler, directory=str(site)))
    server.sent = []
    threading.Thread(target=server.serve_forever, daemon=True).start()
    with server:
        yield f"http://127.0.0.1:{server.server_port}{SUB_PATH}", server.sent
        server.shutdown()


def wait_for_notebook(page: Page) -> None:
    is_there = f"{NOTEBOOK}?.isRevealed && {NOTEBOOK}.sessionContext?.session?.kernel"
    page.wait_for_function(f"window.jupyterapp && {is_there} && true")


def do(page: Page, command: str, seconds: float = 120) -> None:
    """One of JupyterLab's commands. Simply awaiting it would have no time limit."""
    done = "() => window.isDone = true"
    page.evaluate(f"isDone = false; void jupyterapp.commands.execute({command!r}).then({done})")
    page.wait_for_function("isDone", timeout=1000 * seconds, polling=100)


def open_live(page: Page, address: str, notebook: str) -> None:
    page.goto(f"{address}live/lab/index.html?path={notebook}")
    wait_for_notebook(page)


def run_live(page: Page) -> list[Any]:
    """Run every cell, and give the code cells with their new outputs."""
    do(page, "notebook:clear-all-cell-outputs")
    do(page, "notebook:run-all-cells", 600)
    cells = page.evaluate(f"{NOTEBOOK}.model.toJSON().cells")
    return [cell for cell in cells if cell["cell_type"] == "code"]
