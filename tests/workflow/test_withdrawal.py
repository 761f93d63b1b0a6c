"""What a run removes when someone leaves the study, and what it does on a full disk."""

import errno
import os
import shutil
from base64 import urlsafe_b64encode
from pathlib import Path
from types import SimpleNamespace

import pytest
import yaml

from moodtrace.errors import folded
from moodtrace.steps.__main__ import main as run_job
from moodtrace.steps.runtime import start
from moodtrace.steps.runtime.ledger import LEDGER
from readers.samples import at, lines
from support import HELSINKI, snakemake, write

GONE = "GONE77"
PEOPLE = ("P01", "P02", GONE)
CALLS = lines("timestamp,call_type,call_duration", (at("09:00"), 1, 5))
TABLE = "participant,exclude,end\nP01,,\nP02,,\n"
ANSWERS = "participant,date,total\nP01,2024-03-05,3\nP02,2024-03-05,4\n"
STUDY = {
    "study.yaml": yaml.safe_dump(
        {"name": "s", "buckets": 8, "data": {"format": "aware", "path": "d", "timezone": HELSINKI}}
    ),
    "d/participants.csv": TABLE + f"{GONE},,\n",
    "d/phq9.csv": ANSWERS + f"{GONE},2024-03-05,5\n",
    **{f"d/{name}/calls.csv": CALLS for name in PEOPLE},
}
WITHDRAWN = {"d/participants.csv": TABLE + f"{GONE},yes,\n"}
ROWS = f"participant,date,outcome,days\nP01,2024-03-05,3,1\n{GONE},2024-03-05,5,1\n"
OURS = {
    "results/s/features/hourly.csv": ROWS,
    "results/s/report.html": "made from everyone",
    "results/s/pilot/windows.csv": ROWS,
    "results/s/pilot/tables/shap_xgboost.csv": ROWS,
    "results/s/pilot/figures/time_courses.png": GONE,
    "work/s/analyses/pilot/sample.pickle": GONE,
    "work/s/logs/calls/main.9.log": GONE,
}
THEIRS = {
    "results/s/my notes.txt": GONE,
    "results/s/features/daily copy.csv": ROWS,
    "results/s/pilot/figures/mine.png": "",
    "results/s/paper/tables/performance.csv": "typed by hand",
    "work/s/mine.json": "",
    "work/s/logs/mine.txt": "",
}


def begin(outputs=(), wanted=OURS, to_run=True):
    """All that a run does before its first job."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("fcntl.flock", lambda *_: None)
        patch.setattr(os, "environ", dict(os.environ))
        config = [Path("study.yaml")]
        plan = start.plan_workflow(config, {}, is_job=False)
        start.write_specs(plan, in_conda=False, to_run=to_run)
        patch.setattr(plan.jobs, "outputs", lambda step: dict(enumerate(wanted)))
        if to_run:
            start.start_run(plan, [SimpleNamespace(input={}, output=outputs)], on_cluster=False)
    return plan


def left(files):
    return {name for name in files if Path(name).exists()}


@pytest.fixture
def ran(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    write(".", STUDY)
    begin(list(OURS))
    write(".", OURS | THEIRS)


@pytest.mark.parametrize(
    "withdraw",
    [
        lambda: write(".", WITHDRAWN),
        lambda: write(".", {"d/participants.csv": TABLE}),
        lambda: write(".", {"d/participants.csv": TABLE + f"{GONE},,2024-03-04\n"}),
        lambda: shutil.rmtree(f"d/{GONE}"),
        lambda: write(".", {"d/phq9.csv": ANSWERS}),
    ],
    ids=["marked", "unlisted", "from a date", "folder deleted", "rows deleted"],
)
def test_a_withdrawal_removes_our_files_and_no_others(ran, withdraw, capsys):
    withdraw()
    begin(to_run=False)
    assert left(OURS) == set(OURS)
    begin()
    assert left(OURS | THEIRS) == set(THEIRS)
    assert "5 results made before that were removed" in capsys.readouterr().err
    begin(list(OURS))
    write(".", OURS)
    begin(list(OURS))
    assert left(OURS) == set(OURS)


@pytest.mark.parametrize(
    "files",
    [
        {"d/participants.csv": STUDY["d/participants.csv"] + "NEW,,\n", "d/NEW/calls.csv": CALLS},
        {"d/phq9.csv": STUDY["d/phq9.csv"] + "P01,2024-03-19,1\n"},
        {"d/phq9.csv": "participant,date,total\nP01,soon,3\n"},
    ],
    ids=["a new person", "a new answer", "a damaged file"],
)
def test_other_changes_remove_nothing(ran, files):
    write(".", files)
    begin()
    assert left(OURS) == set(OURS)


def test_the_ledger_outlives_the_work_folder_and_follows_retired_results(ran, capsys):
    shutil.rmtree("work")
    begin(wanted=["results/s/report.html"])
    assert Path("work/s/retired/features/hourly.csv").read_text() == ROWS
    write(".", WITHDRAWN | {"work/s/retired/mine.csv": ""})
    begin()
    assert os.listdir("work/s/retired") == ["mine.csv"]
    assert not left(OURS)
    assert "not ours still name someone who has left: results/s/features/daily copy.csv" in (
        capsys.readouterr().err
    )


@pytest.mark.parametrize("with_records", [True, False])
def test_a_folder_with_no_ledger(ran, with_records):
    retired = {"work/s/retired/first/tables/shap_svm.csv": ROWS}
    kept = THEIRS | ({"results/s/pilot copy/windows.csv": ROWS} if with_records else {})
    write(".", kept | retired)
    if with_records:
        names = (urlsafe_b64encode(name.encode()).decode() for name in OURS)
        write(".snakemake/metadata", dict.fromkeys(names, "{}"))
        first = urlsafe_b64encode(b"results/s/first/tables/shap_svm.csv").decode()
        write(".snakemake/metadata", {first: "{}"})
    for change, expected in (({}, 6), (WITHDRAWN, 0)):
        for ledger in Path().glob(f"**/{LEDGER}"):
            ledger.unlink()
        write(".", change)
        begin()
        assert len(left(OURS | retired)) == expected
        assert left(kept) == set(kept)


@pytest.mark.parametrize("with_ledger", [True, False])
def test_a_users_file_with_one_of_our_names_is_kept(ran, with_ledger):
    Path("results/s/report.html").unlink()
    if not with_ledger:
        Path("results/s", LEDGER).unlink()
    write(".", WITHDRAWN | {"results/s/notes.txt": "mine"})
    with pytest.raises(SystemExit, match=r"did not write: results/s/notes\.txt"):
        begin(["results/s/notes.txt"])
    assert Path("results/s/notes.txt").read_text() == "mine"
    assert not left(OURS)


def test_a_real_run_leaves_nothing_of_them_and_rereads_no_other_bucket(tmp_path):
    write(tmp_path, STUDY | {"d/places.csv": f"participant,kind,lat,lon\n{GONE},home,60,25\n"})
    (tmp_path / "d/phq9.csv").unlink()
    fix = lines("timestamp,latitude,longitude", (at("09:00"), 60, 25))
    write(tmp_path, {"d/P01/locations.csv": fix, "d/P02/calls.csv": ""})
    snakemake(tmp_path, "features")

    def written():
        files = [*tmp_path.glob("results/**/*.*"), *tmp_path.glob("work/**/*.*")]
        return {path: path.stat().st_mtime_ns for path in files if path.is_file()}

    before = written()
    write(tmp_path, WITHDRAWN)
    snakemake(tmp_path, "location")
    assert not [path for path in written() if GONE.encode() in path.read_bytes()]
    assert not list(tmp_path.glob("results/**/*.csv"))
    unchanged = [path for path, time in written().items() if before.get(path) == time]
    # P01's and P02's calls: a spec and two tables each.
    assert [path.parent.name for path in unchanged] == ["calls"] * 6


def test_a_full_disk_stops_a_run_before_it_replaces_anything(ran, monkeypatch):
    monkeypatch.setattr("shutil.disk_usage", lambda _: SimpleNamespace(total=10**9, free=4096))
    with pytest.raises(SystemExit, match=r"the disk is full at .*work/s"):
        begin()
    assert left(OURS) == set(OURS)


def test_a_job_that_fills_the_disk_says_so_and_leaves_the_old_file(ran, monkeypatch, capsys):
    def write_half(path, *_, **__):
        path.write_bytes(b"{")
        raise OSError(errno.ENOSPC, "No space left on device")

    write(".", {"work/s/cohorts/main/people.json": "old"})
    monkeypatch.setattr("gc.freeze", lambda: None)
    monkeypatch.setattr("gc.set_threshold", lambda _: None)
    monkeypatch.setattr(
        Path, "write_text", lambda path, *_, **__: path.suffix == ".part" and write_half(path)
    )
    spec = Path("work/s/specs/enrol/main.json")
    assert run_job("moodtrace.steps.quality.enrol:Enrol", spec, Path("job.log")) == 1
    assert "the disk is full at work/s/cohorts/main/people.json" in capsys.readouterr().err
    assert [path.read_text() for path in Path("work/s/cohorts/main").iterdir()] == ["old"]


def test_a_fault_that_many_files_share_is_said_once():
    zoneless = [f"d/P{n}.csv, row {n}, column 'time': the time has no zone." for n in range(1, 13)]
    others = ["d/P1.csv: there is no column 'a'.", "d/P2.csv: there is no column 'b'."]
    places = "; ".join(f"d/P{n}.csv, row {n}" for n in range(2, 11))
    assert folded([*zoneless, *others]) == [
        f"{zoneless[0]} The same goes for {places}; and 2 more.",
        *others,
    ]


@pytest.mark.parametrize("is_damaged", [True, False])
def test_damaged_rows_in_a_large_file_are_no_withdrawal(tmp_path, monkeypatch, is_damaged):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr("moodtrace.readers.discovery.buckets.LARGE_BYTES", 100)
    stays, goes = (
        "".join(f"{who},{at('09:00') + minute * 60_000},3\n" for minute in range(20))
        for who in ("P01", GONE)
    )
    header = "participant,timestamp,screen_status\n"
    write(".", STUDY | {"d/screen.csv": header + stays + goes})
    begin(list(OURS))
    write(".", OURS | {"d/screen.csv": header + stays + goes.replace(",", ";") * is_damaged})
    begin(to_run=False)
    begin()
    assert left(OURS) == (set(OURS) if is_damaged else set())
