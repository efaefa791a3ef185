"""Copy the learner's files between the page and a kernel that cannot see them.

A browser lets JupyterLite mount those files only on https or localhost, and a classroom's server
is often neither. There tools/site/scripts/mirror.js runs `sync_files` before each cell, and
answers its request with the files that have changed. After each cell, it saves those that the cell
has written.
"""

import asyncio
import base64
import json
import os
from pathlib import Path
from typing import Any

from minitok.shared.optional import needs

DRIVE = Path("/drive")  # where JupyterLite would have mounted the files
copied_times: dict[str, str] = {}  # for each file copied so far, when the page had last saved it
shared_versions: dict[Path, tuple[int, int]] = {}  # of each file, as the page has it too


def version_of(path: Path) -> tuple[int, int]:
    status = path.stat()
    return status.st_mtime_ns, status.st_size


def send_written_files(channel: Any) -> None:
    """Without this, they would be gone when the kernel ends."""
    for path in DRIVE.rglob("*"):
        is_wanted = path.is_file() and "__pycache__" not in path.parts
        if is_wanted and shared_versions.get(path) != version_of(path):
            content = base64.b64encode(path.read_bytes()).decode()
            channel.postMessage(json.dumps([path.relative_to(DRIVE).as_posix(), content]))
            shared_versions[path] = version_of(path)


async def sync_files(channel_name: str, written_channel_name: str, notebook_folder: str) -> None:
    """Make DRIVE match the page's files. The first call also enters the notebook's folder."""
    channel = needs("js").BroadcastChannel.new(channel_name)
    reply = asyncio.Future[str]()
    channel.onmessage = lambda event: reply.set_result(event.data)
    channel.postMessage(json.dumps(copied_times))
    saved_times, changed_files = json.loads(await reply)
    channel.close()
    for name in copied_times.keys() - saved_times.keys():
        (DRIVE / name).unlink(missing_ok=True)
    for name, content in changed_files.items():
        (DRIVE / name).parent.mkdir(parents=True, exist_ok=True)
        (DRIVE / name).write_bytes(base64.b64decode(content))
        shared_versions[DRIVE / name] = version_of(DRIVE / name)
    if not copied_times:
        (DRIVE / notebook_folder).mkdir(parents=True, exist_ok=True)
        os.chdir(DRIVE / notebook_folder)
        written_channel = needs("js").BroadcastChannel.new(written_channel_name)
        events = needs("IPython").get_ipython().events
        events.register("post_run_cell", lambda result: send_written_files(written_channel))
    copied_times.clear()
    copied_times.update(saved_times)
