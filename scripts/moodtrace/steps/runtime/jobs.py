"""A run's jobs and their files.

Each job's settings are in a spec: a file that is its input, and that changes only when they do.
"""

import json
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path
from typing import Any, TypeVar

from pydantic.alias_generators import to_snake

from moodtrace.plugins import plugins_behind
from moodtrace.steps.runtime.code import code_digest
from moodtrace.steps.runtime.step import Key, Step
from moodtrace.tables import ANY_TABLE, result_of, results_of

S = TypeVar("S", bound=Step)
ANY_NOTES = "analyses/{analysis}/notes/{table}.json"


class Jobs:
    def __init__(self, results: str, work: str) -> None:
        self.results, self.work = results, work
        self.any_table, self.any_notes = f"{results}/{ANY_TABLE}", f"{work}/{ANY_NOTES}"
        self.steps: dict[type[Step], dict[tuple[str, ...], Step]] = defaultdict(dict)
        self.made: dict[str, list[tuple[str, Key]]] = defaultdict(list)
        """By a rule's output pattern, each file that it stands for."""
        self.offered: dict[type[Step], dict[str, list[str]]] = defaultdict(dict)
        """By step and name, the patterns of its rule's inputs."""

    def __iter__(self) -> Iterator[Step]:
        return (step for steps in self.steps.values() for step in steps.values())

    def of(self, kind: type[S]) -> list[S]:
        return [step for step in self if isinstance(step, kind)]

    def _below(self, folder: str, kind: type[Step], separator: str) -> str:
        key = separator.join(f"{{{name}}}" for name in kind.wildcards) or "all"
        return f"{self.work}/{folder}/{to_snake(kind.__name__)}/{key}"

    def spec_pattern(self, kind: type[Step]) -> str:
        return self._below("specs", kind, "/") + ".json"

    def log_pattern(self, kind: type[Step]) -> str:
        return self._below("logs", kind, ".") + ".log"

    def patterns(self, kind: type[Step]) -> dict[str, str]:
        """Its outputs by name."""
        results = {each.name: each.path for each in results_of(kind.__name__)}
        if "table" in kind.wildcards:
            results = {"table": ANY_TABLE}
        found = {name: f"{self.results}/{path}" for name, path in results.items()}
        if kind.notes_beside:
            found["notes"] = self.any_notes.replace("{table}", kind.notes_beside)
        return found | {name: f"{self.work}/{path}" for name, path in kind.writes.items()}

    def spec(self, step: Step) -> Path:
        return Path(self.spec_pattern(type(step)).format(**step.key))

    def outputs(self, step: Step) -> dict[str, str]:
        patterns = self.patterns(type(step)).items()
        return {
            name: at.format(**step.key) for name, at in patterns if name not in step.unwritten()
        }

    def add(self, step: Step) -> None:
        kind, key = type(step), step.key
        self.steps[kind][tuple(key.values())] = step
        self.made[self.spec_pattern(kind)].append((str(self.spec(step)), key))
        patterns = self.patterns(kind)
        for name, path in self.outputs(step).items():
            stands_for = {patterns[name]}
            if name == "notes":
                stands_for.add(self.any_notes)
            elif Path(patterns[name]).parent == Path(self.any_table).parent:
                stands_for.add(self.any_table)
            for pattern in stands_for:
                self.made[pattern].append((path, {**key, "output": key.get(name, name)}))

    def tables(self, analysis: str) -> list[str]:
        return [
            key["output"] for _, key in self.made[self.any_table] if key["analysis"] == analysis
        ]

    def offer(self, kind: type[Step], **patterns: str | Iterable[str]) -> None:
        for name, each in patterns.items():
            self.offered[kind][name] = (
                [str(each)] if isinstance(each, str) else list(map(str, each))
            )

    def inputs(self, step: Step, name: str) -> list[tuple[str, Key]]:
        offered = (each for at in self.offered[type(step)][name] for each in self.made[at])
        return [(path, key) for path, key in offered if step.takes(name, key)]

    def digest(self, step: Step) -> str:
        uses = sorted(set(step.uses()))
        if plugins := plugins_behind(uses):
            uses.append("moodtrace.registry")
        ours = code_digest("moodtrace.steps.__main__", type(step).__module__, *uses)
        return ours + "".join(each.digest for each in plugins)

    def content(self, step: Step) -> dict[str, Any]:
        outputs = self.outputs(step)
        tables = (name for name, path in outputs.items() if path.endswith(".csv"))
        return {
            "code": self.digest(step),
            "plugins": [each.source for each in plugins_behind(step.uses())],
            "settings": step.model_dump(mode="json", exclude_defaults=True),
            "job": {
                "files": {name: self.inputs(step, name) for name in self.offered[type(step)]},
                "outputs": outputs,
                "columns": {each: result_of(step.key.get(each, each)).first for each in tables},
                "synthetic": getattr(step, "synthetic", False),
            },
        }

    def changed(self, shared: Mapping[str, str]) -> dict[Path, str]:
        """The text of each spec that differs from its file. All of them depend on `shared`."""
        texts = ((self.spec(step), json.dumps({**self.content(step), **shared})) for step in self)
        return {
            path: text
            for path, text in texts
            if not path.is_file() or path.read_bytes() != text.encode()
        }

    def files(self, step: Step) -> list[Path]:
        """Its spec, then its outputs."""
        return [self.spec(step), *map(Path, self.outputs(step).values())]


def is_done(spec: Path, *outputs: Path) -> bool:
    """The outputs were made from the spec as it stands on disk."""
    try:
        return min(each.stat().st_mtime_ns for each in outputs) >= spec.stat().st_mtime_ns
    except FileNotFoundError:
        return False
