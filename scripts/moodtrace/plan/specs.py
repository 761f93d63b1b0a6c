"""Each job's settings, kept in a file that is its input and that changes only when they do."""

import json
from pathlib import Path
from typing import Any

from moodtrace.plan.code import code_digest


class Specs:
    def __init__(self, folder: str) -> None:
        self.folder = folder
        self.by_path: dict[str, dict[str, Any]] = {}

    def path(self, step: str, *key: object) -> str:
        return "/".join([self.folder, step, *map(str, key)]) + ".json"

    def add(
        self,
        step: str,
        key: tuple[object, ...],
        settings: dict[str, Any],
        *uses: str,
        module: str = "",
    ) -> str:
        """`uses` names the modules that the step loads through a registry.

        `module` runs the job, where one rule serves more than one.
        """
        module = module or step
        digest = code_digest("moodtrace.steps.__main__", f"moodtrace.steps.{module}", *uses)
        path = self.path(step, *key)
        self.by_path[path] = {"step": module, "code": digest, **settings}
        return path

    def changed(self, shared: dict[str, str]) -> dict[Path, str]:
        """The text of each spec that differs from its file. All of them depend on `shared`."""
        texts = ((Path(name), json.dumps(own | shared)) for name, own in self.by_path.items())
        return {
            path: text
            for path, text in texts
            if not path.is_file() or path.read_bytes() != text.encode()
        }
