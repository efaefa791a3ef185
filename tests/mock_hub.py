"""A mock of the Hugging Face hub on loopback, for the tests of downloading."""

import hashlib
import json
import os
import threading
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from huggingface_hub import constants

COMMIT = "c" * 40
ABSENT = {"X-Error-Code": "EntryNotFound", "X-Repo-Commit": COMMIT}


class Handler(BaseHTTPRequestHandler):
    def answer(self):
        """The status, the headers and the text, or None to hang up."""
        hub = self.server
        hub.asked.append(self.path)
        parts = self.path.split("?")[0].split("/")
        is_file = parts[3:4] == ["resolve"]
        wanted = "/".join(parts[5:] if is_file else parts[5:6]) or "revision"
        failure = hub.failures.get(wanted, hub.failures.get("all", "none"))
        if failure != "none":
            return failure and (*failure, "")
        if is_file and wanted in hub.files:
            return 200, self.file_headers(hub.files[wanted], parts[4]), hub.files[wanted]
        if not is_file and wanted == "revision":
            return 200, {}, json.dumps({"id": "made/up", "sha": COMMIT})
        if not is_file and wanted == "tree":
            entries = [{"type": "file", "path": path, "size": 1, "oid": "0"} for path in hub.files]
            return 200, {}, json.dumps(entries)
        return *hub.absent, ""

    def file_headers(self, text, revision):
        checksum = hashlib.sha256(text.encode()).hexdigest()
        headers = {"X-Repo-Commit": COMMIT if revision == "main" else revision, "ETag": checksum}
        if self.server.uses_xet:
            route = f"{self.server.address}/api/models/made/up/xet-read-token/{COMMIT}"
            headers |= {"X-Xet-Hash": checksum, "X-Xet-Refresh-Route": route}
        return headers

    def do_HEAD(self):
        if not (answer := self.answer()):
            return b""
        status, headers, text = answer
        self.send_response(status)
        for header in (headers | {"Content-Length": len(text.encode())}).items():
            self.send_header(*header)
        self.end_headers()
        return text.encode()

    def do_GET(self):
        self.wfile.write(self.do_HEAD())

    def log_message(self, *arguments):
        pass


class Hub(ThreadingHTTPServer):
    """Every model has the same `files`.

    A key of `failures` is a file, "revision" or "tree". Its value is a status with its headers,
    or None to hang up.
    """

    def __init__(self, files):
        super().__init__(("127.0.0.1", 0), Handler)
        self.address = f"http://127.0.0.1:{self.server_port}"
        self.files = dict(files)
        self.failures = {}
        self.absent = (404, ABSENT)
        self.uses_xet = False
        self.asked = []

    def fail_all(self, answer):
        self.failures = {"all": answer}


@contextmanager
def serving(files, monkeypatch, home):
    """Run a mock, and point this Python's client at it, with its caches in `home`."""
    with Hub(files) as hub:
        template = constants.HUGGINGFACE_CO_URL_TEMPLATE.replace(constants.ENDPOINT, hub.address)
        monkeypatch.setattr(constants, "HUGGINGFACE_CO_URL_TEMPLATE", template)
        monkeypatch.setattr(constants, "ENDPOINT", hub.address)
        monkeypatch.setattr(constants, "HF_HUB_CACHE", str(home / "hub"))
        monkeypatch.setattr(constants, "HF_ASSETS_CACHE", str(home / "assets"))
        monkeypatch.setattr(constants, "HF_HUB_OFFLINE", False)
        monkeypatch.setattr("time.sleep", lambda seconds: None)  # the client waits between tries
        threading.Thread(target=hub.serve_forever, args=[0.01]).start()
        try:
            yield hub
        finally:
            hub.shutdown()


def learners_environment(hub, home):
    """The variables of someone whose only setting is that the mock is their mirror."""
    kept = {
        name: value
        for name, value in os.environ.items()
        if not name.startswith("HF_") and not name.upper().endswith("_PROXY")
    }
    return kept | {"HF_ENDPOINT": hub.address, "HF_HOME": str(home)}
