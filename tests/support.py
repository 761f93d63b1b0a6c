"""Building small studies, and running them in this process or as a user would."""

import os
import subprocess
import sys
import tempfile
from pathlib import Path

import numpy as np
import pandas as pd
import yaml

from moodtrace.config.load import load_study
from moodtrace.errors import raise_all
from moodtrace.preview.jobs import make_days
from moodtrace.readers.discovery.check import check_files
from moodtrace.resources import WORKFLOW
from moodtrace.steps.study.plan import Plan

HELSINKI = "Europe/Helsinki"
METRES_A_DEGREE = 111_194.9


def ms(text, zone=HELSINKI):
    return int(pd.Timestamp(text, tz=zone).timestamp() * 1000)


def write(folder, files):
    """`files` maps paths to text, bytes or data frames."""
    for name, content in files.items():
        path = Path(folder, name)
        path.parent.mkdir(parents=True, exist_ok=True)
        if isinstance(content, pd.DataFrame):
            content = content.to_csv(index=False)
        path.write_bytes(content if isinstance(content, bytes) else content.encode())


def fixes(time, east, north, accuracy=10.0, latitude=60.0):
    """A location stream from metres east and north of one point."""
    east, north = np.broadcast_arrays(east, north, time)[:2]
    return pd.DataFrame(
        {
            "time": np.asarray(time, dtype=np.int64),
            "latitude": latitude + north / METRES_A_DEGREE,
            "longitude": 25 + east / METRES_A_DEGREE / np.cos(np.radians(latitude)),
            "accuracy": accuracy,
        }
    )


class Read:
    """The reading and feature steps of a one-cohort study, without Snakemake's start-up cost.

    `daily` is indexed by participant and date, `rows` by participant, stream and reason. The
    other intermediates are in `folder`.
    """

    def __init__(self, folder, files=None, config=None, **source):
        data = Path(folder, "data")
        write(data, files or {})
        source = {"format": "aware", "path": str(data), "timezone": HELSINKI, **source}
        if source["format"] == "aware" and not list(Path(source["path"]).glob("participants.*")):
            source.setdefault("participants", "none")
        write(
            folder,
            {"study.yaml": yaml.safe_dump({"name": "test", "data": source, **(config or {})})},
        )
        plan = Plan(load_study([Path(folder, "study.yaml")]), Path(tempfile.mkdtemp(dir=folder)))
        cohort = plan.cohorts["main"]
        raise_all(check_files(cohort.inventory).problems)
        make_days(plan)
        self.folder = Path(cohort.folder)
        daily = pd.read_parquet(self.folder / "daily.parquet")
        self.daily = daily.astype({"date": "str"}).set_index(["participant", "date"])
        parts = (path for key in cohort.keys for path in cohort.parts(key, ".rows"))
        rows = pd.concat(map(pd.read_parquet, parts))
        self.rows = rows.groupby(["participant", "stream", "reason"])["rows"].sum()
        self.surveys = {
            name: pd.concat(map(pd.read_parquet, cohort.parts(("survey", name))), ignore_index=True)
            for name in cohort.names("survey")
        }


class AsLogged(Read):
    """For a few rows made by hand: a day with any is taken as fully observed."""

    def __init__(self, folder, files=None, config=None, **source):
        super().__init__(folder, files, {"observed": {"judge": False}, **(config or {})}, **source)


def command(folder, *arguments, scripts=WORKFLOW / "scripts"):
    """Runs `python -m ...` in a folder, with both output streams in `stdout`."""
    environment = os.environ | {"PYTHONPATH": str(scripts)}
    return subprocess.run(
        [sys.executable, "-m", *map(str, arguments)],
        cwd=folder,
        env=environment,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
    )


def snakemake(folder, *arguments, config=None, workflow=WORKFLOW, fails=False):
    """Runs the folder's study.yaml, written first if `config` is given, and returns the output."""
    if config:
        write(folder, {"study.yaml": yaml.safe_dump(config, sort_keys=False)})
    options = ["--configfile", "study.yaml", "--snakefile", workflow / "Snakefile", "--cores", 2]
    done = command(folder, "snakemake", *options, *arguments, scripts=workflow / "scripts")
    assert bool(done.returncode) == fails, done.stdout
    assert "Traceback" not in done.stdout, done.stdout
    return done.stdout
