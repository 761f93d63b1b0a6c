"""What a cluster and a conda environment need. benchmarks/slurm.sh runs a real Slurm."""

import fcntl
import os
import re
import shutil
import subprocess
import sys
import tomllib

import pytest
import yaml
import yte
from packaging.requirements import Requirement

from moodtrace.plan.command import JobCommand
from moodtrace.plan.start import ENVIRONMENT, plan_workflow, start_run
from moodtrace.resources import PACKAGE, WORKFLOW
from support import write

STUDY = {
    "study.yaml": "name: study\ndata: {format: aware, path: data, timezone: UTC}\n",
    "data/participants.csv": "participant\nP\n",
    "data/P/screen.csv": "timestamp,screen_status\n1714550000000,3\n",
}


def slurm_profile():
    with (WORKFLOW / "profiles/slurm/config.yaml").open() as file:
        return yte.process_yaml(file, require_use_yte=True)


def test_the_slurm_profile_sizes_every_rule_that_has_a_fixed_name():
    rules = "".join(path.read_text() for path in WORKFLOW.glob("rules/*.smk"))
    blocks = re.findall(r"^rule (\w+):\n((?:    .*\n)+)", rules, re.MULTILINE)
    named = {name for name, body in blocks if "shell:" in body}
    named.update(re.findall(r"^use rule \w+ as (\w+)", rules, re.MULTILINE))
    profile = slurm_profile()
    assert set(profile["set-resources"]) == named
    assert set(profile["groups"]) <= set(profile["set-resources"])
    assert set(profile["groups"].values()) == set(profile["group-components"])


def test_the_slurm_profile_keeps_the_defaults_that_it_replaces():
    default = yaml.safe_load((WORKFLOW / "profiles/default/config.yaml").read_text())
    del default["cores"]
    assert default.items() <= slurm_profile().items()


def test_each_attempt_doubles_the_memory_and_the_site_is_taken_from_sbatch(monkeypatch):
    monkeypatch.setenv("MOODTRACE_MEM_MB", "300")
    monkeypatch.setenv("SBATCH_ACCOUNT", "007")
    monkeypatch.delenv("SBATCH_PARTITION", raising=False)
    needs = slurm_profile()["default-resources"]
    assert [eval(needs["mem_mb"], {"attempt": each}) for each in (1, 2, 3)] == [300, 600, 1200]
    assert eval(needs["slurm_account"]) == "007"
    assert "slurm_partition" not in needs


def pins_in(name):
    lines = (WORKFLOW / "envs" / name).read_text().splitlines()
    return {line for line in lines if not line.startswith("#")}


def test_the_conda_environment_has_the_pins_of_all_that_jobs_need():
    project = tomllib.loads((WORKFLOW / "pyproject.toml").read_text())["project"]
    needed = [*project["dependencies"], *project["optional-dependencies"]["voice"]]
    pins = yaml.safe_load(ENVIRONMENT.read_text())["dependencies"][-1]["pip"]
    pinned = {Requirement(line).name for line in pins}
    assert {Requirement(line).name for line in needed} - pinned == {"snakemake"}
    assert set(pins) <= pins_in("requirements-dev.txt")


def test_users_get_the_tested_versions_of_all_they_need_and_no_test_tool():
    project = tomllib.loads((WORKFLOW / "pyproject.toml").read_text())["project"]
    pins = pins_in("requirements.txt")
    pinned = {Requirement(line).name for line in pins}
    assert pins < pins_in("requirements-dev.txt")
    assert {Requirement(line).name for line in project["dependencies"]} <= pinned
    assert not pinned & set(project["optional-dependencies"]["dev"])


def test_a_job_takes_the_package_beside_its_launcher_and_nothing_beside_that(tmp_path):
    write(
        tmp_path,
        {
            "moodtrace/__init__.py": "",
            "moodtrace/steps/__init__.py": "",
            "moodtrace/steps/__main__.py": "import sys, yaml; print(sys.argv[1:], yaml.__file__)",
            "yaml.py": "",
        },
    )
    shutil.copy(PACKAGE / "launch.py", tmp_path / "moodtrace")
    words = JobCommand(in_conda=False)(None, {"spec": "a b"}, {"table": ["c", "d"]})
    words = [word.replace(str(PACKAGE), str(tmp_path / "moodtrace")) for word in words]
    printed = subprocess.check_output(words, cwd=tmp_path, text=True)
    assert printed == f"['input:spec=a b', 'output:table=c', 'output:table=d'] {yaml.__file__}\n"


@pytest.fixture
def plan(tmp_path, monkeypatch):
    write(tmp_path, STUDY)
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(os, "environ", dict(os.environ))

    def planned(in_conda=False, is_job=False, to_run=False, **overrides):
        config = [tmp_path / "study.yaml"]
        return plan_workflow(config, overrides, in_conda=in_conda, is_job=is_job, to_run=to_run)

    return planned


def specs(folder):
    return {path: path.read_bytes() for path in folder.glob("work/study/specs/**/*.json")}


def test_a_cluster_job_keeps_to_its_runs_plan_whatever_has_changed(plan, tmp_path):
    first = plan(to_run=True)
    start_run(first, [], on_cluster=True)
    written = specs(tmp_path)
    shutil.rmtree(tmp_path / "data")
    write(tmp_path, {"study.yaml": "name: other"})
    job = plan(is_job=True)
    assert job.parts("stream", "screen") == ["work/study/cohorts/main/stream/screen/0.pickle"]
    assert job.raw(type("Wildcards", (), {"cohort": "main"})) == []
    assert specs(tmp_path) == written


def test_a_job_with_no_saved_plan_writes_no_spec(plan, tmp_path):
    assert plan(is_job=True).parts()
    assert not specs(tmp_path)


def test_no_spec_changes_under_a_run(plan, tmp_path):
    plan()
    written = specs(tmp_path)
    with open(tmp_path / "work/study/lock") as held:
        fcntl.flock(held, fcntl.LOCK_EX | fcntl.LOCK_NB)
        plan()
        with pytest.raises(SystemExit, match="Another run of 'study' is under way"):
            plan(seed=2)
    assert specs(tmp_path) == written


def test_a_run_keeps_its_specs_from_planning_on(plan, tmp_path):
    plan(to_run=True)
    written = specs(tmp_path)
    for second in ({"seed": 2}, {"seed": 2, "to_run": True}, {"to_run": True}):
        with pytest.raises(SystemExit, match="Another run of 'study' is under way"):
            plan(**second)
    assert specs(tmp_path) == written


def test_under_conda_jobs_use_its_python_and_depend_on_its_pins(plan, tmp_path):
    assert plan().command(None, {}, {})[0] == sys.executable
    assert not any(b"pandas==" in text for text in specs(tmp_path).values())
    assert plan(in_conda=True).command(None, {}, {})[0] == "python"
    assert all(b"pandas==" in text for text in specs(tmp_path).values())
