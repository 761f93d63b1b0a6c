"""`moodtrace init`: a config for a folder of data."""

import os
import re
from pathlib import Path
from typing import Any

import yaml

from moodtrace.config.sources import Source
from moodtrace.errors import InputError
from moodtrace.localtime import checked_zone
from moodtrace.readers.check import MOST_LISTED, check_files
from moodtrace.readers.formats import load_format
from moodtrace.readers.inventory import Inventory, take_inventory
from moodtrace.readers.recognise import beiwe_surveys, recognise
from moodtrace.surveys.scales import SCALES

_SYNTHETIC = """\
# A small synthetic study. For your own data: moodtrace init PATH --output mystudy.yaml
name: starter
seed: 1
data:
  format: synthetic
  simulate: {people: 30, days: 28}
analyses:
  main:
    outcome: {survey: phq9, cutoff: 10}   # without a cutoff, regression
    window: {days: 14, min_days: 8}
    models: [logistic, xgboost]
    folds: {outer: 5, inner: 3}
"""
_OUTCOMES = {"phq9": 10, "phq8": 10, "dass21": 10, "dep_weekly": 1, "phq2": 3, "gad7": 10}


def _analyses(inventory: Inventory) -> dict[str, Any]:
    survey = next((name for name in _OUTCOMES if name in inventory.names("survey")), None)
    if survey is None or not {*inventory.names("stream"), *inventory.names("daily")} - {"timezone"}:
        return {}
    main = {
        "outcome": {"survey": survey, "cutoff": _OUTCOMES[survey]},
        "window": {"days": 14, "min_days": 8},
    }
    return {"analyses": {"main": main}}


def _for_data(path: Path, zone: str | None) -> tuple[str, str]:
    try:
        zone = zone and checked_zone(zone)
    except ValueError as error:
        raise InputError(f"--timezone: {error}") from None
    source = recognise(path)
    source["timezone"] = zone or source.get("timezone")
    inventory = take_inventory(
        [Source.model_validate(source)], SCALES | load_format(source["format"]).scales
    )
    findings = check_files(inventory)
    name = re.sub(r"[^\w-]+", "_", Path(os.path.abspath(path)).stem).strip("_-") or "mystudy"
    config = {"name": name, "seed": 1, "data": source, **_analyses(inventory)}
    text = yaml.safe_dump(config, sort_keys=False, allow_unicode=True)
    text = text.replace(
        "  timezone: null",
        "  timezone:   # such as Europe/Helsinki, for participants with no zone of their own",
    )
    found = ", ".join(sorted({name for _, name in findings.people})) or "nothing readable yet"
    notes = [*findings.problems[:MOST_LISTED], *findings.warnings]
    if "participant" in source:
        notes.append("Files with no id are read as one person's; see `participant` in the config.")
    if source["format"] == "beiwe" and (advice := beiwe_surveys(path)):
        notes.append(advice)
    left = "\n- ".join(["\nStill to settle:", *notes]) if notes else ""
    return text, f"The format is {source['format']}; found {found}.{left}"


def write_starter(path: Path | None, zone: str | None, output: Path) -> str:
    """Returns what to tell the user."""
    if output.exists():
        raise InputError(f"{output} exists already. Give another name with --output.")
    text, found = (
        _for_data(path, zone) if path else (_SYNTHETIC, "It describes a small synthetic study.")
    )
    output.write_text(text, encoding="utf-8")
    return f"Wrote {output}. {found}\nNext: moodtrace run --cores 2 --configfile {output}"
