"""The learner's files, for a kernel that has no drive.

A browser gives JupyterLite its drive only on https or localhost, and a classroom's server is often
neither. There the page calls `bring` before each cell, and answers with the changed files.
"""

import asyncio
import base64
import json
import os
from pathlib import Path

from minitok.shared.optional import needs

DRIVE = Path("/drive")
known: dict[str, str] = {}  # when each file that we have was saved


async def bring(channel_name: str, folder: str) -> None:
    channel, reply = needs("js").BroadcastChannel.new(channel_name), asyncio.Future[str]()
    channel.onmessage = lambda event: reply.set_result(event.data)
    channel.postMessage(json.dumps(known))
    saved, contents = json.loads(await reply)
    channel.close()
    for name in known.keys() - saved.keys():
        (DRIVE / name).unlink(missing_ok=True)
    for name, content in contents.items():
        (DRIVE / name).parent.mkdir(parents=True, exist_ok=True)
        (DRIVE / name).write_bytes(base64.b64decode(content))
    if not known:
        (DRIVE / folder).mkdir(parents=True, exist_ok=True)
        os.chdir(DRIVE / folder)
    known.clear()
    known.update(saved)
