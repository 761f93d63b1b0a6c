"""The questions that `moodtrace init` leaves in a config, where the files did not tell."""

import re
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

from moodtrace.config.load import layered, load_study
from moodtrace.config.study import Study
from moodtrace.decoding import decode
from moodtrace.errors import raise_all

OPEN = "???"
_ASKED = re.compile(r"[\s-]*(?P<setting>[^#]*?\?\?\?[^#]*?)\s*(?:#\s*(?P<question>.*))?")


def is_open(settings: Any) -> bool:
    if isinstance(settings, dict | list):
        return any(map(is_open, settings.values() if isinstance(settings, dict) else settings))
    return bool(settings == OPEN)


def questions_in(path: Path) -> Iterator[str]:
    text = "".join(decode([path.read_bytes()]))
    for number, line in enumerate(text.splitlines(), start=1):
        if asked := _ASKED.fullmatch(line):
            question = asked["question"] or "This is still open."
            yield f"{path}, line {number}: {question} Answer in `{asked['setting']}`."


def load_answered(paths: Sequence[Path], overrides: Mapping[str, Any] | None = None) -> Study:
    """As `load_study`, but an open question stops it. A later file may answer an earlier one's."""
    if is_open(layered(paths, overrides)):
        raise_all([question for path in paths for question in questions_in(path)])
    return load_study(paths, overrides)
