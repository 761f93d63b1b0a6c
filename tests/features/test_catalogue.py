"""Every family of the survey has a feature, and the documented new sensor works."""

import re
import shutil

import pandas as pd

from moodtrace.features import SENSORS, load_sensor, sensing
from moodtrace.features.catalogue import FAMILIES
from moodtrace.resources import WORKFLOW
from support import snakemake, write


def test_each_of_the_38_families_has_a_feature():
    sizes = {"LOC": 8, "ACT": 6, "PHO": 16, "CON": 4, "SPE": 3}
    codes = [f"{kind}-{n + 1}" for kind, size in sizes.items() for n in range(size)]
    assert list(FAMILIES) == [*codes, "SLEEP"] and len(FAMILIES) == 38
    features = [*sensing.FEATURES, *(f for name in SENSORS for f in load_sensor(name).features)]
    assert {feature.family for feature in features if feature.in_tables} - {""} == set(FAMILIES)


def test_the_page_on_adding_a_sensor(tmp_path):
    page = (WORKFLOW / "docs/new-sensor.md").read_text()
    blocks = dict(re.findall(r"`([\w/.]+)`[^`]*:\n\n```\w+\n(.*?)```", page, re.DOTALL))
    copy, study = tmp_path / "moodtrace", tmp_path / "study"
    for part in ("scripts", "rules", "config", "profiles", "envs"):
        shutil.copytree(WORKFLOW / part, copy / part)
    shutil.copy(WORKFLOW / "Snakefile", copy)
    package = copy / "scripts/moodtrace"
    write(package, {"features/phone/barometer.py": blocks["features/phone/barometer.py"]})
    for name in ("streams/phone.py", "features/__init__.py"):
        # The block is the registry's opening line, then the line to add.
        opening = blocks[name].splitlines(keepends=True)[0]
        source = (package / name).read_text()
        write(package, {name: source.replace(opening, blocks[name])})
    write(study, {name: blocks[name] for name in ("study.yaml", "data/P01/barometer.csv")})
    snakemake(study, "results/pressure/features/daily.csv", workflow=copy)
    found = pd.read_csv(study / "results/pressure/features/daily.csv")
    shown = "results/pressure/features/daily.csv"
    write(tmp_path, {"shown.csv": blocks[shown]})
    pd.testing.assert_frame_equal(found, pd.read_csv(tmp_path / "shown.csv"), check_dtype=False)
