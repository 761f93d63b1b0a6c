"""What a rule asks of its step: its files, its resources and its command."""

import os
import re
import shlex
import sys
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any

from moodtrace.resources import PACKAGE
from moodtrace.steps.runtime.jobs import Jobs
from moodtrace.steps.runtime.step import Step


@dataclass(frozen=True)
class Wiring:
    jobs: Jobs
    in_conda: bool

    def takes(self, kind: type[Step], **offered: str | list[str]) -> dict[str, Any]:
        """The spec and, of other rules' outputs, the files that each job needs."""
        self.jobs.offer(kind, **offered)

        def files(name: str, wildcards: Any) -> list[str]:
            step = self.jobs.steps[kind].get(tuple(wildcards[each] for each in kind.wildcards))
            return [path for path, _ in self.jobs.inputs(step, name)] if step else []

        spec = self.jobs.spec_pattern(kind)
        return {"spec": spec, **{name: partial(files, name) for name in offered}}

    def makes(self, kind: type[Step], **only: str) -> dict[str, str]:
        """Its outputs, whose wildcards match only the planned jobs."""
        steps, allowed = self.jobs.steps[kind], {}
        for place, name in enumerate(kind.wildcards):
            values = [only[name]] if name in only else sorted({key[place] for key in steps})
            allowed[name] = f"{{{name},{'|'.join(map(re.escape, values)) or '(?!)'}}}"
        unwritten = [name for step in steps.values() for name in step.unwritten()]
        patterns = self.jobs.patterns(kind).items()
        return {name: at.format(**allowed) for name, at in patterns if name not in unwritten}

    def of_any(self, kind: type[Step], output: str) -> str:
        """An output, or the `spec`, of a step that several rules run."""
        return {"spec": self.jobs.spec_pattern(kind), **self.jobs.patterns(kind)}[output]

    def made_by(self, kind: type[Step], output: str, **only: str) -> list[str]:
        """For a rule that is only a target: every file of that output's pattern."""
        made = self.jobs.made[self.of_any(kind, output)]
        return [path for path, key in made if only.items() <= key.items()]

    def command(self, kind: type[Step]) -> str:
        # Snakemake activates the environment; -s keeps the user's own packages out of it.
        python = ["python", "-s"] if self.in_conda else [_interpreter()]
        launch = shlex.join([*python, "-P", str(PACKAGE / "launch.py")])
        launch = launch.replace("{", "{{").replace("}", "}}")
        step = f"{kind.__module__}:{kind.__name__}"
        return f"{launch} moodtrace.steps {step} {{input.spec:q}} {{log:q}}"


def _interpreter() -> str:
    """Under one of its names, since Snakemake reruns every job whose command has changed."""
    usual = Path(sys.executable).with_name("python3")
    return str(usual) if usual.exists() and usual.samefile(sys.executable) else sys.executable


def needs(*, minutes: int, memory: int = 1) -> dict[str, Callable[..., int]]:
    """Memory is a multiple of the base, and doubles with each attempt; time grows too."""
    base_mb = int(os.environ.get("MOODTRACE_MEM_MB", 2000))
    return {
        "mem_mb": lambda wildcards, attempt: memory * base_mb * 2 ** (attempt - 1),
        "runtime": lambda wildcards, attempt: minutes * attempt,
    }
