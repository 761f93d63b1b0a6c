"""The command line of a job."""

import sys
from dataclasses import dataclass
from typing import Any

from moodtrace.resources import PACKAGE


@dataclass(frozen=True)
class JobCommand:
    in_conda: bool

    def __call__(self, wildcards: Any, input: Any, output: Any) -> list[str]:  # noqa: A002
        """Snakemake passes a rule's files by these names."""
        # Snakemake activates the environment; -s keeps the user's own packages out of it.
        python = ["python", "-s"] if self.in_conda else [sys.executable]
        words = [*python, "-P", str(PACKAGE / "launch.py"), "moodtrace.steps"]
        for side, files in (("input", input), ("output", output)):
            for name, paths in files.items():
                listed = [paths] if isinstance(paths, str) else paths
                words += [f"{side}:{name}={path}" for path in listed]
        return words
