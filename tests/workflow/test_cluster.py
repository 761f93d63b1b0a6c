"""What a cluster and a conda environment need. benchmarks/slurm.sh runs a real Slurm."""

import fcntl
import os
import re
import shlex
import shutil
import subprocess
import sys
import tomllib

import pytest
import yaml
import yte
from packaging.requirements import Requirement

from moodtrace.resources import PACKAGE, WORKFLOW
from moodtrace.steps.features.sensor import MeasureSensor
from moodtrace.steps.runtime.start import ENVIRONMENT, plan_workflow, start_run, write_specs
from moodtrace.steps.runtime.wiring import Wiring, needs
from support import snakemake, write

STUDY = {
    "study.yaml": "name: study\ndata: {format: aware, path: data, timezone: UTC}\n",
    "data/participants.csv": "participant\nP\n",
    "data/P/screen.csv": "timestamp,screen_status\n1714550000000,3\n",
}


def slurm_profile():
    with (WORKFLOW / "profiles/slurm/config.yaml").open() as file:
        return yte.process_yaml(file, require_use_yte=True)


def test_each_rule_that_runs_a_step_names_it_and_has_its_resources():
    rules = "".join(path.read_text() for path in WORKFLOW.glob("rules/*.smk"))
    blocks = [
        each for each in re.split(r"^ *rule\b", rules, flags=re.MULTILINE) if "shell:" in each
    ]
    steps = [set(re.findall(r"(?:takes|makes|log_of|command)\(\s*(\w+)", each)) for each in blocks]
    assert len(blocks) > 30 and all("**needs(" in each for each in blocks)
    assert all(len(each) == 1 for each in steps) and len(set().union(*steps)) == len(blocks)
    profile = slurm_profile()
    assert set(profile["groups"]) <= {each.partition(":")[0].strip() for each in blocks}
    assert set(profile["groups"].values()) == set(profile["group-components"])


def test_the_slurm_profile_keeps_the_defaults_that_it_replaces():
    default = yaml.safe_load((WORKFLOW / "profiles/default/config.yaml").read_text())
    del default["cores"]
    assert default.items() <= slurm_profile().items()


def test_each_attempt_doubles_the_memory_and_the_site_is_taken_from_sbatch(monkeypatch):
    monkeypatch.setenv("MOODTRACE_MEM_MB", "300")
    monkeypatch.setenv("SBATCH_ACCOUNT", "007")
    monkeypatch.delenv("SBATCH_PARTITION", raising=False)
    memory, site = needs(minutes=5)["mem_mb"], slurm_profile()["default-resources"]
    assert [memory(None, attempt) for attempt in (1, 2, 3)] == [300, 600, 1200]
    assert eval(site["slurm_account"]) == "007"
    assert "slurm_partition" not in site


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
    command = Wiring(None, in_conda=False).command(MeasureSensor).partition(" {input")[0]
    words = shlex.split(command.replace(str(PACKAGE), str(tmp_path / "moodtrace")))
    printed = subprocess.check_output(words, cwd=tmp_path, text=True)
    assert printed == f"['moodtrace.steps.features.sensor:MeasureSensor'] {yaml.__file__}\n"


@pytest.fixture
def plan(tmp_path, monkeypatch):
    write(tmp_path, STUDY)
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(os, "environ", dict(os.environ))

    def planned(in_conda=False, is_job=False, to_run=False, **overrides):
        config = [tmp_path / "study.yaml"]
        plan = plan_workflow(config, overrides, is_job=is_job)
        if not is_job:
            write_specs(plan, in_conda=in_conda, to_run=to_run)
        return plan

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
    measured = Wiring(job.jobs, False).made_by(MeasureSensor, "measured", stream="screen")
    assert measured == ["work/study/cohorts/main/stream/screen/0.pickle"]
    assert specs(tmp_path) == written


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
    assert Wiring(plan().jobs, False).command(MeasureSensor).startswith(sys.prefix)
    assert not any(b"pandas==" in text for text in specs(tmp_path).values())
    assert Wiring(plan(in_conda=True).jobs, True).command(MeasureSensor).startswith("python -s")
    assert all(b"pandas==" in text for text in specs(tmp_path).values())


@pytest.mark.parametrize(
    ("options", "most"), [((), None), (("--max-jobs-per-timespan", "7/1s"), 7)]
)
def test_jobs_are_rationed_only_if_the_user_asks(tmp_path, options, most):
    """Snakemake's usual limit costs a core in a long run."""
    data = {"format": "synthetic", "simulate": {"people": 1, "days": 1, "streams": ["screen"]}}
    config = {"name": "s", "data": data}
    output = snakemake(tmp_path, "screen", "--verbose", *options, config=config)
    allowed = re.findall(r"after job selection.*'_job_count': (\d+)", output)
    assert int(allowed[0]) + 1 >= sys.maxsize if most is None else int(allowed[0]) <= most


def test_pythons_other_names_give_the_same_command(plan, tmp_path, monkeypatch):
    """A notebook and a terminal may start one environment's Python by different names."""
    jobs, commands = plan().jobs, set()
    for name in ("python3", "python", "python3.11"):
        (tmp_path / name).symlink_to(os.path.realpath(sys.executable))
        monkeypatch.setattr(sys, "executable", str(tmp_path / name))
        commands.add(Wiring(jobs, False).command(MeasureSensor).split()[0])
    assert commands == {str(tmp_path / "python3")}
