"""Each job's settings, kept in a file that is its input and that changes only when they do."""

import json
from pathlib import Path
from typing import Any

from moodtrace.plan.code import code_digest
from moodtrace.storage import write_text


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

    def write(self) -> None:
        for name, settings in self.by_path.items():
            path, text = Path(name), json.dumps(settings)
            if not path.is_file() or path.read_bytes() != text.encode():
                write_text(text, path)
