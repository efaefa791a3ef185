"""Renew constraints.txt, so that every supported Python and platform can install from wheels.

    python -m tools.pins

It needs uv on PATH. A pin is kept wherever it works. To upgrade a package, delete its lines first.
"""

import subprocess
import sys
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from itertools import product
from pathlib import Path
from tempfile import TemporaryDirectory

from tools.paths import ROOT

CONSTRAINTS = ROOT / "constraints.txt"
HEADER = "# The versions that the course is tested with. To renew them: python -m tools.pins"
EXTRAS = "course,slides,test,book,site,lint"
PYTHONS = ["3.11", "3.12", "3.13", "3.14", "3.15"]
PLATFORMS = {  # uv's name for each, and its values in environment markers
    "x86_64-manylinux_2_31": {"sys_platform": "linux", "platform_machine": "x86_64"},
    "aarch64-manylinux_2_31": {"sys_platform": "linux", "platform_machine": "aarch64"},
    "x86_64-apple-darwin": {"sys_platform": "darwin", "platform_machine": "x86_64"},
    "aarch64-apple-darwin": {"sys_platform": "darwin", "platform_machine": "arm64"},
    "x86_64-pc-windows-msvc": {"sys_platform": "win32", "platform_machine": "AMD64"},
    "aarch64-pc-windows-msvc": {"sys_platform": "win32", "platform_machine": "ARM64"},
}
Target = tuple[str, str]  # a platform and a Python
Condition = dict[str, str]  # markers, and the values that they all must have
TARGETS: list[Target] = list(product(PLATFORMS, PYTHONS))
# No version of these has a wheel there, so pip builds them. Neither needs a compiler.
ALWAYS_FROM_SOURCE = ["jieba"]
FROM_SOURCE = {("aarch64-pc-windows-msvc", "3.11"): ["pyyaml"]}
MAY_BE_ABSENT = ["pyarrow", "sentencepiece", "tiktoken"]  # by their markers in pyproject.toml


def resolve(target: Target, preferred: str, *options: str) -> dict[str, str]:
    """The version of each package on this target. Exit with uv's error if there is no solution."""
    platform, python = target
    command = ["uv", "pip", "compile", "pyproject.toml", "--quiet", "--no-python-downloads"]
    command += [f"--extra={extra}" for extra in EXTRAS.split(",")]
    command += [f"--python-platform={platform}", f"--python-version={python}.0"]
    command += ["--no-header", "--no-annotate", "--only-binary=:all:", *options]
    command += [f"--no-binary={name}" for name in ALWAYS_FROM_SOURCE + FROM_SOURCE.get(target, [])]
    command += ["--no-emit-package=pip"]  # or pip would first have to replace itself
    with TemporaryDirectory() as folder:
        output = Path(folder, "pins.txt")
        output.write_text(preferred, "utf-8")  # uv keeps the versions that it finds there
        command.append(f"--output-file={output}")
        if subprocess.call(command, cwd=ROOT, stdout=subprocess.DEVNULL):
            sys.exit(f"uv could not resolve Python {python} on {platform}. Its error is above.")
        return dict(line.split("==") for line in output.read_text("utf-8").splitlines())


def resolve_all(preferred: str, *options: str) -> dict[Target, dict[str, str]]:
    with ThreadPoolExecutor(max_workers=6) as pool:
        results = pool.map(lambda target: resolve(target, preferred, *options), TARGETS)
        return dict(zip(TARGETS, results, strict=True))


def conditions_for(targets: set[Target]) -> list[Condition]:
    """Conditions that pick just these targets, by whole platforms and Pythons where they can."""
    platforms = [each for each in PLATFORMS if set(product([each], PYTHONS)) <= targets]
    pythons = [each for each in PYTHONS if set(product(PLATFORMS, [each])) <= targets]
    conditions = [PLATFORMS[platform] for platform in platforms]
    conditions += [{"python_version": python} for python in pythons]
    for platform, python in sorted(targets):
        if platform not in platforms and python not in pythons:
            conditions.append(PLATFORMS[platform] | {"python_version": python})
    return conditions


def any_of(conditions: list[Condition]) -> str:
    clauses = [" and ".join(f"{key} == '{each[key]}'" for key in each) for each in conditions]
    return " or ".join(f"({clause})" for clause in clauses)


def none_of(conditions: list[Condition]) -> str:
    clauses = [" or ".join(f"{key} != '{each[key]}'" for key in each) for each in conditions]
    return " and ".join(f"({clause})" for clause in clauses)


def pins_of(name: str, versions: dict[Target, str]) -> list[str]:
    """A package's lines. Its commonest version holds wherever no other one does."""
    usual, *others = [version for version, _ in Counter(versions.values()).most_common()]
    if not others:
        return [f"{name}=={usual}"]
    lines, exceptions = [], []
    for version in others:
        # Any version suits a target that does not install the package.
        targets = {target for target in TARGETS if versions.get(target, version) == version}
        conditions = conditions_for(targets)
        lines.append(f"{name}=={version}; {any_of(conditions)}")
        exceptions += conditions
    return [f"{name}=={usual}; {none_of(exceptions)}", *lines]


def main() -> None:
    preferred = CONSTRAINTS.read_text("utf-8")
    # The oldest Python goes first, so that the newer ones share its versions where they can.
    for name, version in resolve(TARGETS[0], preferred).items():
        preferred += f"\n{name}=={version}"
    versions: dict[str, dict[Target, str]] = {}
    for target, found in resolve_all(preferred).items():
        for name, version in found.items():
            versions.setdefault(name, {})[target] = version
    lines = [line for name in sorted(versions) for line in pins_of(name, versions[name])]
    CONSTRAINTS.write_text("\n".join([HEADER, *lines, ""]), "utf-8")
    verified = resolve_all("", f"--constraints={CONSTRAINTS.name}")  # the file as it was written
    for target, found in verified.items():
        notes = [f"no {name}" for name in MAY_BE_ABSENT if name not in found]
        notes += [f"{name} from source" for name in FROM_SOURCE.get(target, [])]
        print(f"{target[0]:24} {target[1]}  {', '.join(['ok', *notes])}")


if __name__ == "__main__":
    main()
