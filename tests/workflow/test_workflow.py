"""The whole workflow, run as a user runs it."""

import os
import re
import shutil
import signal
import subprocess
import sys
import time

import pandas as pd
import pytest
import yaml

from moodtrace.config.simulation import Simulation
from moodtrace.readers.discovery.buckets import bucket_of
from moodtrace.resources import WORKFLOW
from moodtrace.simulate.study import write_study
from support import snakemake, write

ODD_IDS = {
    "SYN0001": "<b>x&y",
    "SYN0002": "=1+1",
    "SYN0003": "$(touch oops) $a$",
    "SYN0004": "007",
    "SYN0005": "NA",
}
WITHDRAWN = "SYN0006"
ANALYSIS = {
    "outcome": {"survey": "phq9", "cutoff": 10},
    "models": ["logistic"],
    "covariates": ["age"],
    "folds": {"outer": 3, "inner": 2},
    "permutation_test": {"claim": 0},
}
CONFIG = {
    "name": "study",
    "buckets": 2,
    "data": {"format": "aware", "path": "my dàta"},
    "analyses": {"main": ANALYSIS},
}


def changed(**analysis):
    return CONFIG | {"analyses": {"main": ANALYSIS | analysis}}


@pytest.fixture(scope="module")
def finished(tmp_path_factory):
    """A study that has been run, with a copy of the workflow whose code tests may edit."""
    folder = tmp_path_factory.mktemp("a study")
    data = folder / "my dàta"
    write_study(
        Simulation(
            people=24,
            days=28,
            streams=["screen", "location"],
            effect=2,
            prevalence=0.45,
            location_seconds=1200,
        ),
        [1],
        data,
    )
    people = pd.read_csv(data / "participants.csv").replace({"participant": ODD_IDS})
    people.assign(exclude=people["participant"] == WITHDRAWN).to_csv(
        data / "participants.csv", index=False
    )
    pd.read_csv(data / "places.csv").replace(ODD_IDS).to_csv(data / "places.csv", index=False)
    for old, new in ODD_IDS.items():
        (data / old).rename(data / new)
    for part in ("rules", "scripts", "config", "envs", "profiles"):
        shutil.copytree(WORKFLOW / part, folder / "flow" / part)
    shutil.copy(WORKFLOW / "Snakefile", folder / "flow")
    raw = {path: path.read_bytes() for path in data.rglob("*.csv")}
    snakemake(folder, config=CONFIG, workflow=folder / "flow")
    assert raw == {path: path.read_bytes() for path in data.rglob("*") if path.is_file()}
    return folder


def tables(folder):
    return {path.relative_to(folder): path.read_bytes() for path in folder.glob("results/**/*.csv")}


def test_the_outputs_have_their_columns_and_find_the_effect(finished):
    expected = {
        "features/daily": "participant date screen_unlock_count",
        "features/dictionary": "feature stream unit description",
        "quality/rows": "participant stream reason rows",
        "main/windows": "participant date outcome days",
        "main/tables/correlations": "protocol method feature r low high p p_holm",
        "main/tables/group_differences": "protocol feature p p_holm d low high",
        "main/tables/within_person": "feature estimate se df low high p p_bh people rows",
        "main/tables/performance": "protocol feature_set model metric estimate low high",
        "main/tables/predictions": (
            "protocol feature_set model fold participant date observed predicted"
        ),
    }
    read = {name: pd.read_csv(finished / f"results/study/{name}.csv") for name in expected}
    for name, columns in expected.items():
        assert list(read[name])[: len(columns.split())] == columns.split()
    assert set(read["features/dictionary"]["feature"]) == set(read["features/daily"].columns[2:])
    scores = read["main/tables/performance"].query("metric == 'auc'").set_index("model")["estimate"]
    assert set(scores.index) == {
        "logistic",
        "selected",
        "baseline_prevalence",
        "baseline_demographics",
    }
    assert scores["selected"] > 0.75
    for figure in (
        "main/figures/correlations",
        "main/figures/group_differences",
        "main/figures/roc",
        "main/figures/model_scores",
        "quality/figures/coverage",
    ):
        assert all(
            (finished / f"results/study/{figure}.{suffix}").stat().st_size
            for suffix in ("png", "pdf", "csv", "txt")
        )
    assert sorted(path.name for path in (finished / "results").iterdir()) == ["study"]


def test_ids_stay_text_and_out_of_the_report(finished):
    results = finished / "results/study"
    ids = set(
        pd.read_csv(results / "features/daily.csv", dtype=str, keep_default_na=False)["participant"]
    )
    assert ids >= {"<b>x&y", "'=1+1", "$(touch oops) $a$", "007", "NA"}
    assert not list(finished.rglob("oops"))
    quality = (results / "quality/report.html").read_text()
    assert "<td>&lt;b&gt;x&amp;y</td>" in quality
    assert "<td>=1+1</td>" in quality
    report = re.sub(r'base64,[^"]+', "", (results / "report.html").read_text())
    assert not re.search(r"SYN\d|x&amp;y|1\+1|oops|https?:", report)


def test_neither_the_withdrawn_nor_coordinates_reach_results_or_logs(finished):
    latitudes = pd.read_csv(finished / "my dàta/SYN0007/locations.csv", dtype=str)[
        "double_latitude"
    ].str[:8]
    for path in [
        *finished.glob("results/**/*.csv"),
        *finished.glob("results/**/*.html"),
        *finished.glob("work/study/logs/**/*.log"),
    ]:
        text = path.read_text()
        assert WITHDRAWN not in text
        assert sum(latitude in text for latitude in latitudes[:20]) < 3


def jobs(folder, config=CONFIG):
    """The count of each rule's jobs that a dry run plans."""
    output = snakemake(folder, "--dry-run", config=config, workflow=folder / "flow")
    return {rule: int(count) for rule, count in re.findall(r"^(\w+) +(\d+)$", output, re.MULTILINE)}


def test_a_change_reruns_what_depends_on_it_and_no_more(finished, tmp_path_factory):
    folder = tmp_path_factory.mktemp("kept")
    # Raw files are told by their change time, which a copy loses, so the edits are made in place.
    shutil.copytree(finished / "work", folder / "work")

    def undo():
        shutil.copytree(
            folder / "work/study/specs", finished / "work/study/specs", dirs_exist_ok=True
        )

    assert jobs(finished) == {}
    shutil.rmtree(finished / ".snakemake")
    assert jobs(finished) == {}

    planned = jobs(finished, changed(models=["logistic", "knn"]))
    assert {"fit_knn", "score_models"} <= set(planned)
    assert not {
        "ridge_logistic",
        "prepare_folds",
        "pool_windows",
        "compute_statistic",
        "screen_features",
    } & set(planned)
    undo()

    planned = jobs(finished, CONFIG | {"features": {"location": {"min_hours": 6}}})
    assert (planned["location_features"], planned.get("screen_features")) == (2, None)
    undo()

    module = finished / "flow/scripts/moodtrace/features/location/track.py"
    code = module.read_text()
    module.write_text(code.replace("ERRORS = 3", "ERRORS = 4"))
    planned = jobs(finished)
    assert (planned["location_features"], planned.get("screen_features")) == (2, None)
    module.write_text(code)
    undo()

    table = finished / "my dàta/participants.csv"
    listed = table.read_text()
    table.write_text(listed + "NEW,Europe/Helsinki,ios,30,male,north,degree,False\n")
    shutil.copytree(finished / "my dàta/SYN0007", finished / "my dàta/NEW")
    planned = jobs(finished)
    assert (planned["location_features"], planned["screen_features"]) == (1, 1)
    shutil.rmtree(finished / "my dàta/NEW")
    table.write_text(listed)
    undo()

    raw = finished / "my dàta/SYN0007/screen.csv"
    status = raw.stat()
    raw.write_bytes(raw.read_bytes())
    os.utime(raw, ns=(status.st_atime_ns, status.st_mtime_ns))
    planned = jobs(finished)
    assert (planned["screen_features"], planned.get("location_features")) == (1, None)


def test_one_more_bucket_moves_the_people_of_one_bucket():
    names = [f"P{number}" for number in range(2000)]
    for count in range(1, 20):
        moved = {(bucket_of(name, count), bucket_of(name, count + 1)) for name in names}
        assert [after for before, after in moved if before != after] == [count]


def test_killed_and_rerun_in_other_batches_gives_the_same_tables(finished, tmp_path):
    (tmp_path / "my dàta").symlink_to(finished / "my dàta")
    write(
        tmp_path,
        {
            "study.yaml": yaml.safe_dump(
                changed(folds={"outer": 3, "inner": 2, "jobs": 2}) | {"buckets": 1}
            )
        },
    )
    arguments = [
        sys.executable,
        "-m",
        "snakemake",
        "-s",
        WORKFLOW / "Snakefile",
        "--configfile",
        "study.yaml",
        "--cores",
        "1",
    ]
    for sign in ("work/study/logs/measure_sensor", "work/study/logs/prepare_folds"):
        run = subprocess.Popen(
            arguments,
            cwd=tmp_path,
            start_new_session=True,
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
        )
        while not (tmp_path / sign).exists():
            assert run.poll() is None
            time.sleep(0.05)
        time.sleep(0.4)
        os.killpg(run.pid, signal.SIGKILL)
        run.wait()
    snakemake(tmp_path)
    assert tables(tmp_path) == tables(finished)


def test_a_rule_by_name_and_an_analysis_that_cannot_be_done(tmp_path):
    data = {
        "format": "synthetic",
        "simulate": {"people": 4, "days": 14, "streams": ["screen", "calls"]},
    }
    analyses = {"few": {"outcome": {"survey": "phq9", "cutoff": 27}, "models": ["knn"]}}
    config = {"name": "tiny", "data": data, "analyses": analyses}
    snakemake(tmp_path, "screen", config=config)
    assert [path.name for path in tmp_path.glob("work/tiny/cohorts/main/stream/*")] == ["screen"]
    snakemake(tmp_path)
    report = (tmp_path / "results/tiny/report.html").read_text()
    assert "each class needs 3 people, and the rarer has 0" in report
    assert "Synthetic data" in report
    snakemake(tmp_path, config=config | {"analyses": {}})
    assert not list(tmp_path.glob("results/tiny/few/**/*.csv"))
    assert (tmp_path / "work/tiny/retired/few/windows.csv").is_file()


@pytest.mark.parametrize(
    ("source", "more", "message"),
    [
        ({"path": "nowhere"}, {}, "nowhere: there is no such folder"),
        ({"timezone": "Europe/Helsinky"}, {}, "Did you mean 'Europe/Helsinki'?"),
        ({}, {"sead": 2}, "unknown setting 'sead'. Did you mean 'seed'?"),
        ({}, {}, "screen.csv: there is no column 'screen_status'"),
    ],
)
def test_a_mistake_stops_with_one_plain_message(tmp_path, source, more, message):
    write(
        tmp_path,
        {
            "data/participants.csv": "participant\nP\n",
            "data/P/screen.csv": "timestamp,other\n1714550000000,3\n",
        },
    )
    config = {
        "name": "study",
        "data": {"format": "aware", "path": "data", "timezone": "UTC", **source},
        **more,
    }
    output = snakemake(tmp_path, config=config, fails=True)
    assert output.count(message) == 1
    assert "Error in rule" not in output
