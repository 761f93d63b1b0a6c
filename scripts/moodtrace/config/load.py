"""From YAML files to checked settings, with one plain message for what is wrong."""

import re
from collections.abc import Mapping, Sequence
from copy import deepcopy
from functools import cache, reduce
from pathlib import Path
from typing import Any, TypeVar

import yaml
from pydantic import BaseModel, ValidationError

from moodtrace.config.sources import ALL_COLUMNS, NO_DATE
from moodtrace.config.study import PluginFile, Study
from moodtrace.config.whole_study import whole_study_windows, without_outcomes_as_features
from moodtrace.decoding import decode
from moodtrace.errors import InputError, raise_all, suggestion
from moodtrace.options import OneOrMore, Options
from moodtrace.plugins import installed_plugins, use_plugins
from moodtrace.resources import PRESETS

Settings = TypeVar("Settings", bound=BaseModel)
MOST_CONFIG_BYTES = 1 << 20
MOST_CONFIG_VALUES = 200_000
# Merging these with a preset's would leave no way to be rid of the preset's entries.
_REPLACED_WHOLE = ("feature_sets", "skip_days_from", "bands")


class _TextLoader(yaml.SafeLoader):
    """Leaves values as text for the settings to convert: YAML would make 007 a 7, and NO false."""

    yaml_implicit_resolvers = {
        first: [(tag, pattern) for tag, pattern in resolvers if tag.endswith(("null", "merge"))]
        for first, resolvers in yaml.SafeLoader.yaml_implicit_resolvers.items()
    }

    def construct_scalar(self, node: Any) -> str:
        text = str(super().construct_scalar(node))
        # In double quotes, YAML reads the \t of "data\trial" as a tab.
        if re.search(r"[\0-\t\v-\x1f\ud800-\udfff]", text):
            raise yaml.MarkedYAMLError(
                problem="a value holds a control character; write paths with /",
                problem_mark=node.start_mark,
            )
        return text

    def construct_mapping(self, node: yaml.MappingNode, deep: bool = False) -> dict[Any, Any]:
        seen = set()
        for key, _ in node.value:
            if str(key.value) in seen:
                raise yaml.MarkedYAMLError(
                    problem=f"'{key.value}' is given twice", problem_mark=key.start_mark
                )
            seen.add(str(key.value))
        return super().construct_mapping(node, deep)


def _is_endless(content: Any) -> bool:
    """With aliases, a few lines can refer to themselves or stand for billions of values."""
    values = [content]
    for value in values:
        if isinstance(value, dict | list | tuple):
            values += value.values() if isinstance(value, dict) else value
        if len(values) > MOST_CONFIG_VALUES:
            return True
    return False


def read_yaml(path: Path) -> dict[str, Any]:
    try:
        if path.stat().st_size > MOST_CONFIG_BYTES:
            raise InputError(f"{path}: over the limit of 1 MB for a config.")
        text = "".join(decode([path.read_bytes()]))
        if "\ufffd" in text:
            raise InputError(f"{path}: not UTF-8 text. Save it as UTF-8.")
        content = yaml.load(text.replace("\xa0", " "), _TextLoader)
    except OSError as error:
        raise InputError(f"{path}: cannot be read: {error.strerror}.") from None
    except yaml.MarkedYAMLError as error:
        line = f", line {error.problem_mark.line + 1}" if error.problem_mark else ""
        tabs = " Indent with spaces, not tabs." if "\\t" in str(error.problem) else ""
        raise InputError(f"{path}{line}: not valid YAML: {error.problem}.{tabs}") from None
    except (yaml.YAMLError, RecursionError, ValueError, LookupError, AttributeError, TypeError):
        # PyYAML lets these through for a value that does not fit its tag, as in `!!bool x`.
        raise InputError(f"{path}: not valid YAML.") from None
    if not isinstance(content, dict):
        raise InputError(f"{path}: a config is a list of settings such as `name: mystudy`.")
    if _is_endless(content):
        raise InputError(
            f"{path}: a setting refers to itself, or there are over {MOST_CONFIG_VALUES:,} values."
        )
    return content


def merged(base: Mapping[str, Any], over: Mapping[str, Any]) -> dict[str, Any]:
    result = dict(base)
    for key, value in over.items():
        both = isinstance(value, Mapping) and isinstance(result.get(key), Mapping)
        result[key] = merged(result[key], value) if both and key not in _REPLACED_WHOLE else value
    return result


def _without_blanks(settings: Any) -> Any:
    """`key:` with nothing after it is as if the key were not there."""
    if isinstance(settings, list):
        return [_without_blanks(entry) for entry in settings]
    if not isinstance(settings, dict):
        return settings
    return {key: _without_blanks(value) for key, value in settings.items() if value is not None}


@cache
def _read_preset(name: str) -> dict[str, Any]:
    presets = {path.stem: path for path in sorted(PRESETS.glob("*.yaml"))}
    if name not in presets:
        raise InputError(f"unknown preset '{name}'.{suggestion(name, presets)}")
    return read_yaml(presets[name])


def forget_presets() -> None:
    """For a process that outlives an edit, as a notebook does."""
    _read_preset.cache_clear()


def preset_settings(name: str) -> dict[str, Any]:
    return deepcopy(_read_preset(name))


def _with_preset(analysis: Any) -> Any:
    if not isinstance(analysis, dict) or not isinstance(analysis.get("preset"), str):
        return {} if analysis is None else analysis
    preset = preset_settings(analysis["preset"])
    if isinstance(outcome := analysis.get("outcome"), dict) and outcome.get("column"):
        del preset["outcome"]
    if isinstance(window := analysis.get("window"), dict) and "days" in window:
        own = preset.get("window", {})
        own.pop("min_days", None)
        if "span" not in window and own.get("span") == "study":
            raise InputError(
                "window.days: the preset's window is the whole study. Add `span: before`, or "
                "leave days out."
            )
    if (
        isinstance(sets := analysis.get("feature_sets"), dict)
        and preset.get("primary_set") not in sets
    ):
        preset.pop("primary_set", None)
    return merged(preset, analysis)


def _message(error: Any, prefix: str) -> str:
    # Positions in lists that were given as one entry, and the names of types, mean nothing here.
    steps = [str(step + 1) if isinstance(step, int) else step for step in error["loc"] if step != 0]
    place = ".".join(
        step
        for step in (prefix, *steps)
        if step and re.fullmatch(r"[^\[\]]+", step) and step not in ("str", "date", ALL_COLUMNS)
    )
    if error["type"] == "value_error":
        text = str(error["ctx"]["error"])
    elif error["type"] == "missing":
        text = "this setting is needed"
    elif error["type"] in ("model_type", "dict_type"):
        text = "expected settings as `key: value`, indented below it"
    elif error["type"].startswith("date_"):
        text = f"write the date as 2024-03-31, not '{str(error['input'])[:60]}'"
    elif error["type"] == "literal_error":
        choices = re.findall("'(.+?)'", error["ctx"]["expected"])
        text = f"'{error['input']}' is not a choice.{suggestion(str(error['input']), choices)}"
    else:
        text = f"{error['msg'][0].lower()}{error['msg'][1:]}, not '{str(error['input'])[:60]}'"
    sentence = text if text.endswith((".", "?")) else f"{text}."
    return f"{place}: {sentence}" if place else sentence


def checked(model: type[Settings], given: Any, place: str = "") -> Settings:
    try:
        return model.model_validate(given)
    except ValidationError as failure:
        # Where a value may be of two types, the first type's complaint will do.
        second_types = (("str",), (f"literal['{NO_DATE}']",))
        errors = [error for error in failure.errors() if error["loc"][-1:] not in second_types]
        raise_all([_message(error, place) for error in errors or failure.errors()])
        raise


def layered(paths: Sequence[Path], overrides: Mapping[str, Any] | None) -> dict[str, Any]:
    """Later files override earlier ones, and `overrides` all of them."""
    return reduce(merged, [*map(read_yaml, paths), overrides or {}], {})


class _Plugins(Options):
    plugins: OneOrMore[PluginFile]


def load_study(paths: Sequence[Path], overrides: Mapping[str, Any] | None = None) -> Study:
    given = layered(paths, overrides)
    try:
        # Their models and statistics must be known before the config names them.
        named = checked(_Plugins, {"plugins": given.get("plugins") or []}).plugins
        use_plugins([*installed_plugins(), *named])
        if isinstance(given.get("analyses"), dict):
            given["analyses"] = {
                name: _with_preset(entry) for name, entry in given["analyses"].items()
            }
        given = _without_blanks(given)
        study = checked(Study, given)
        if changes := whole_study_windows(study, given):
            study = checked(Study, merged(given, changes))
        return without_outcomes_as_features(study)
    except InputError as error:
        raise InputError(f"{paths[-1]}: {error}") from None
    except RecursionError:
        raise InputError(f"{paths[-1]}: the settings are nested too deeply.") from None
