"""Loading the plug-ins of a study. `registry.py` has what they can add."""

import hashlib
import sys
import traceback
from collections.abc import Collection, Iterable, Sequence
from functools import cache
from importlib import import_module
from pathlib import Path
from types import ModuleType
from typing import Any, NamedTuple

from moodtrace.errors import InputError

ENTRY_POINTS = "moodtrace.plugins"


class Addition(NamedTuple):
    kind: str
    name: str
    description: str
    entries: list[tuple[dict[str, Any], str, Any]]
    """The registries that it joins, each with its key and value."""


class Plugin(NamedTuple):
    source: str
    """The path of a file, or the name of an installed module."""
    digest: str
    additions: list[Addition]


DECLARED: dict[str, list[Addition]] = {}
"""By top-level module."""
ACTIVE: dict[str, Plugin] = {}
"""Likewise, those of the study at hand."""


def _run_file(path: Path) -> tuple[str, list[Path]]:
    """Afresh, since it may have been edited while this process ran."""
    name = f"moodtrace_plugin_{hashlib.sha256(str(path).encode()).hexdigest()[:12]}"
    sys.modules[name] = module = ModuleType(name)
    module.__file__, DECLARED[name] = str(path), []
    exec(compile(path.read_bytes(), path, "exec"), vars(module))
    return name, [path]


def _import_package(source: str) -> tuple[str, list[Path]]:
    import_module(source)
    top = sys.modules[name := source.partition(".")[0]]
    folders = map(Path, getattr(top, "__path__", []))
    files = sorted(file for folder in folders for file in folder.rglob("*.py"))
    return name, files or [Path(str(top.__file__))]


def failure(error: BaseException, files: Collection[str]) -> str:
    """An error in a plug-in's code, with the last of its lines that ran."""
    frames = [each for each in traceback.extract_tb(error.__traceback__) if each.filename in files]
    place = f"{frames[-1].filename}, line {frames[-1].lineno}: " if frames else ""
    kind = "" if isinstance(error, InputError) else f"{type(error).__name__}: "
    return f"{place}{kind}{error}"


def _load(source: str) -> tuple[str, Plugin]:
    path = Path(source).expanduser()
    if source.endswith(".py") and not path.is_file():
        raise InputError(f"plugins: there is no file {source}.")
    try:
        name, files = _run_file(path) if source.endswith(".py") else _import_package(source)
    except Exception as error:
        raise InputError(f"the plug-in {source} fails: {failure(error, [str(path)])}") from None
    if not DECLARED.get(name):
        raise InputError(f"the plug-in {source} adds nothing. See docs/plugins.md.")
    digest = hashlib.sha256(b"".join(map(Path.read_bytes, files))).hexdigest()
    return name, Plugin(source, digest, list(DECLARED[name]))


def _entries() -> Iterable[tuple[Plugin, Addition, dict[str, Any], str, Any]]:
    for plugin in ACTIVE.values():
        yield from ((plugin, each, *entry) for each in plugin.additions for entry in each.entries)


def use_plugins(sources: Sequence[str]) -> None:
    """From now on, the registries hold ours and these plug-ins' entries, and no others."""
    for _, _, registry, key, value in _entries():
        if registry.get(key) is value:
            del registry[key]
    ACTIVE.clear()
    ACTIVE.update(dict(map(_load, dict.fromkeys(sources))))
    for plugin, addition, registry, key, value in _entries():
        if key in registry:
            raise InputError(
                f"the plug-in {plugin.source} adds the {addition.kind} '{addition.name}', and that "
                "name is taken."
            )
        registry[key] = value


@cache
def installed_plugins() -> list[str]:
    from importlib.metadata import entry_points

    return sorted(each.module for each in entry_points(group=ENTRY_POINTS))


def plugins_behind(references: Iterable[str]) -> list[Plugin]:
    """Those whose code some `module:name` refers to."""
    modules = {each.partition(":")[0].partition(".")[0] for each in references}
    return [plugin for name, plugin in ACTIVE.items() if name in modules]
