"""The environment variables that give a notebook a throwaway home."""

import site
from pathlib import Path

from minitok.shared.optional import needs

# By variable, a folder in the home. Any of these may be set to a place outside the real home.
FOLDERS = {
    **dict.fromkeys(["HOME", "USERPROFILE"], ""),
    **dict.fromkeys(["TMPDIR", "TEMP", "TMP"], "tmp"),
    **dict.fromkeys(["XDG_CONFIG_HOME", "APPDATA"], ".config"),
    **dict.fromkeys(["XDG_DATA_HOME", "XDG_STATE_HOME", "LOCALAPPDATA"], ".local"),
    **dict.fromkeys(["JUPYTER_CONFIG_DIR", "JUPYTER_DATA_DIR", "JUPYTER_RUNTIME_DIR"], ".jupyter"),
    "XDG_CACHE_HOME": ".cache",
    "IPYTHONDIR": ".ipython",
    "MPLCONFIGDIR": ".matplotlib",
    "HF_HOME": ".huggingface",
}


def new_home(home: Path) -> dict[str, str]:
    """Make the folders, and return the variables. Installed packages and cached models stay."""
    for name in FOLDERS.values():
        (home / name).mkdir(parents=True, exist_ok=True)
    hub = needs("huggingface_hub.constants")
    paths = {variable: home / name for variable, name in FOLDERS.items()} | {
        "HF_TOKEN_PATH": home / FOLDERS["HF_HOME"] / "token",  # which `login()` overwrites
        "HF_HUB_CACHE": Path(hub.HF_HUB_CACHE),
        "HF_ASSETS_CACHE": Path(hub.HF_ASSETS_CACHE),
        "PYTHONUSERBASE": Path(site.getuserbase()),
    }
    return {variable: str(path.expanduser().absolute()) for variable, path in paths.items()}
