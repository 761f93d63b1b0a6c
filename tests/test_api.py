"""The Python API, on the example notebook's synthetic study and on a few rows made by hand."""

import ast
import doctest
import inspect
import os
import shutil
import subprocess
import sys
from contextlib import chdir
from dataclasses import replace
from datetime import date
from pathlib import Path

import nbformat
import numpy as np
import pandas as pd
import pytest
import yaml

import moodtrace
from moodtrace import InputError, RunError, Study
from moodtrace.api import PUBLIC, workflow
from moodtrace.api.results import read_table
from moodtrace.plugins import use_plugins
from moodtrace.resources import PACKAGE, WORKFLOW
from moodtrace.steps.runtime import code
from moodtrace.storage import write_csv
from support import HELSINKI, ms, write

NOTEBOOK = nbformat.read(WORKFLOW / "docs/example.ipynb", as_version=4)
CELLS = [cell for cell in NOTEBOOK.cells if cell.cell_type == "code"]


@pytest.fixture(scope="module")
def example(tmp_path_factory):
    """The notebook's variables, once its cells have run. Its settings are in moodtrace.yaml too."""
    folder, variables = tmp_path_factory.mktemp("example"), {}
    with chdir(folder):
        for cell in CELLS:
            exec(cell.source, variables)
    write(folder, {"moodtrace.yaml": yaml.safe_dump(variables["settings"])})
    return variables


@pytest.fixture
def without_snakemake(monkeypatch):
    def refuse(*arguments):
        raise TimeoutError("Snakemake was asked")

    monkeypatch.setattr(workflow, "run_workflow", refuse)


def test_the_notebook_runs_and_stores_no_output(example):
    nbformat.validate(NOTEBOOK)
    assert not any(cell.outputs or cell.execution_count for cell in CELLS)
    assert example["daily"]["participant"].nunique() == 24
    assert "synthetic" in example["study"].report().read_text()


def test_the_examples_in_the_docstrings(example, monkeypatch):
    monkeypatch.chdir(example["study"].directory)
    runner = doctest.DocTestRunner(optionflags=doctest.ELLIPSIS)
    for name in PUBLIC:
        variables = {"moodtrace": moodtrace, "study": Study()}
        for test in doctest.DocTestFinder().find(getattr(moodtrace, name), name, globs=variables):
            runner.run(test)
    assert runner.tries > 30 and not runner.failures


def test_every_method_has_an_example_and_explains_its_parameters():
    members = [*vars(Study).values(), *vars(moodtrace.Analysis).values()]
    members += [moodtrace.cross_validate, moodtrace.read, moodtrace.load_sensor]
    for method in filter(inspect.isfunction, members):
        if not method.__name__.startswith("_"):
            assert ">>> " in method.__doc__, method
            for name in inspect.signature(method).parameters.keys() - {"self"}:
                assert f" {name}: " in method.__doc__, (method, name)


def test_a_read_with_nothing_to_do_starts_no_process(example, without_snakemake):
    study, before = Study(directory=example["study"].directory), os.getcwd()
    analysis = study.analysis()
    assert all(len(study.table(name).columns) for name in study.tables())
    assert all(len(analysis.table(name).columns) for name in analysis.tables())
    assert analysis.figure("roc")._repr_png_().startswith(b"\x89PNG")
    assert os.getcwd() == before


def test_cross_validate_repeats_the_workflows_predictions(example):
    analysis = example["analysis"]
    ours = moodtrace.cross_validate(analysis.sample(), "logistic", analysis.procedure()).predictions
    theirs = analysis.table("predictions").query("feature_set == 'sensors'")
    both = ours.query("model == 'logistic'").merge(theirs, on=["model", "participant", "date"])
    assert len(both) == len(analysis.windows())
    assert np.allclose(both["predicted_x"], both["predicted_y"])


def test_no_measure_of_coverage_is_a_predictor(example):
    assert "sensing_hours" in example["analysis"].windows()
    assert "sensing_hours" not in example["analysis"].sample().features


def test_many_classes_are_not_fitted_as_two(example):
    sample = replace(example["analysis"].sample(), classes=["low", "middle", "high"])
    with pytest.raises(InputError, match=r"with_outcome\('high'\)"):
        moodtrace.cross_validate(sample, "logistic")


def test_a_caption_stays_text(example):
    figure = replace(example["analysis"].figure("roc"), caption="<script>")
    assert "&lt;script&gt;" in figure._repr_html_()


@pytest.mark.parametrize(
    ("call", "hint"),
    [
        ("study.table('dayly')", "Did you mean 'daily'"),
        ("study.table('performance')", r"study.analysis\('depression'\).table"),
        ("study.analysis('depresion')", "Did you mean 'depression'"),
        ("study.stream('scren', 'SYN0001')", "Did you mean 'screen'"),
        ("study.stream('screen', 'syn1')", "Did you mean 'SYN0001'"),
        ("study.run('featurs')", "Did you mean 'features'"),
        ("analysis.table('perfomance')", "Did you mean 'performance'"),
        ("analysis.figure('ROC')", "Did you mean 'roc'"),
        ("moodtrace.load_sensor('locaton')", "Did you mean 'location'"),
        ("moodtrace.cross_validate(analysis.sample(), 'logistik')", "Did you mean 'logistic'"),
        ("moodtrace.Study(settings, {'sead': 2})", "^The settings given: .*Did you mean 'seed'"),
        ("moodtrace.Study(settings, {'time': {'hourly': False}}).hourly()", "hourly: true"),
    ],
)
def test_a_wrong_name_gets_a_suggestion(example, call, hint):
    with pytest.raises(InputError, match=hint):
        eval(call, example)


def test_an_edit_of_the_code_is_noticed(example, without_snakemake, tmp_path, monkeypatch):
    copy = shutil.copytree(PACKAGE, tmp_path / "copy", ignore=shutil.ignore_patterns("*.pyc"))
    monkeypatch.setattr(code, "PACKAGE", copy)
    try:
        for path in [*copy.glob("api/*.py"), copy / "readers/notebook.py", copy / "cli.py"]:
            path.write_text(path.read_text() + "# An edit.\n")
        example["study"].report()
        sensor = copy / "features/phone/screen.py"
        sensor.write_text(sensor.read_text() + "# An edit.\n")
        with pytest.raises(TimeoutError, match="Snakemake was asked"):
            example["study"].daily()
    finally:
        code.forget_digests()


def test_a_table_that_is_older_than_its_inputs_is_noticed(example, without_snakemake):
    """As after `moodtrace run features`, which leaves the later results as they were."""
    study = Study(directory=example["study"].directory)
    days = study.directory / "work/example/cohorts/main/daily.parquet"
    before = days.stat()
    try:
        days.touch()
        with pytest.raises(TimeoutError, match="Snakemake was asked"):
            study.analysis().table("performance")
        assert len(study.scores())
    finally:
        os.utime(days, ns=(before.st_atime_ns, before.st_mtime_ns))


def unlocks(*times):
    """AWARE's rows for ten minutes of use from each time."""
    rows = [(ms(at) + later, state) for at in times for later, state in ((0, 3), (600_000, 0))]
    return pd.DataFrame(rows, columns=["timestamp", "screen_status"])


@pytest.fixture
def by_hand(tmp_path):
    """Settings, for a study in `tmp_path`. Helsinki's clocks went forward at 03:00 that day."""
    people = ("007", "NA", "-gone")
    screen = unlocks("2024-03-31 00:30", "2024-03-31 12:00")
    write(tmp_path, {f"data/{name}/screen.csv": screen for name in people})
    write(tmp_path, {"data/participants.csv": "participant,exclude\n007,\nNA,\n-gone,\n"})
    data = {"format": "aware", "path": Path("data"), "timezone": HELSINKI}
    return {"name": "hand", "seed": np.int64(1), "data": data, "observed": {"judge": False}}


def counts(study):
    daily = study.daily()
    return daily.set_index(["participant", "date"])["screen_unlock_count"].dropna().to_dict()


def test_results_follow_the_data_a_withdrawal_and_damage(by_hand, tmp_path, capsys):
    study, day = Study(by_hand, directory=tmp_path, cores=1), pd.Timestamp("2024-03-31")
    assert counts(study) == {("-gone", day): 2, ("007", day): 2, ("NA", day): 2}
    assert "jobs for results/hand/features/daily.csv" in capsys.readouterr().err
    write(tmp_path, {"data/007/screen.csv": unlocks("2024-03-31 09:00")})
    write(tmp_path, {"data/participants.csv": "participant,exclude\n007,\nNA,\n-gone,yes\n"})
    with pytest.raises(RunError, match="out of date"):
        Study(by_hand, directory=tmp_path, update=False).daily()
    assert counts(study) == {("007", day): 1, ("NA", day): 2}
    assert "has left the study" in capsys.readouterr().err
    assert not list(tmp_path.glob(".moodtrace-*"))
    write(tmp_path, {"work/hand/cohorts/main/daily.parquet": "damaged"})
    with pytest.raises(RunError, match=r"^The step features failed: .*all\.log\)\.$"):
        study.daily()


def test_an_edit_of_the_config_is_noticed(example, without_snakemake, tmp_path):
    write(tmp_path, {"more.yaml": "seed: 1"})
    study = Study(["moodtrace.yaml", tmp_path / "more.yaml"], directory=example["study"].directory)
    study.daily()
    write(tmp_path, {"more.yaml": "seed: 2"})
    with pytest.raises(TimeoutError, match="Snakemake was asked"):
        study.daily()


def test_an_edit_of_a_plug_in_is_noticed(by_hand, tmp_path):
    plug_in = (
        "import moodtrace\n@moodtrace.feature('screen', unit='count')\n"
        "def rows(rows):\n    'Rows.'\n    return {} * len(rows)\n"
    )
    try:
        for factor in (1, 2):
            write(tmp_path, {"mine.py": plug_in.format(factor)})
            study = Study(by_hand, {"plugins": ["mine.py"]}, directory=tmp_path)
            assert set(study.daily()["screen_rows"].dropna()) == {4 * factor}
    finally:
        use_plugins([])


def test_a_stream_is_cleaned_and_on_the_persons_clock(by_hand, tmp_path, without_snakemake):
    rows = unlocks("2024-03-31 12:00", "2024-03-31 00:30", "2024-03-31 00:30", "2024-03-01 10:00")
    write(tmp_path, {"data/007/screen.csv": rows})
    people = "participant,start,exclude\n007,2024-03-30,\nNA,,\n-gone,,yes\n"
    write(tmp_path, {"data/participants.csv": people})
    study = Study(by_hand, directory=tmp_path)
    stream = study.stream("screen", "007")
    assert list(stream["local_time"].dt.strftime("%H:%M")) == ["00:30", "00:40", "12:00", "12:10"]
    assert list(stream["time"].dt.strftime("%H:%M")) == ["22:30", "22:40", "09:00", "09:10"]
    assert set(stream["date"].dt.date) == {date(2024, 3, 31)}
    with pytest.raises(InputError, match="excluded"):
        study.stream("screen", "-gone")
    with pytest.raises(InputError, match="Did you mean '007'"):
        study.stream("screen", 7)


def test_a_stream_from_a_file_of_everyone(by_hand, tmp_path):
    rows = [
        unlocks(f"2024-03-31 {hour}:00").assign(participant=name)
        for name, hour in (("007", 10), ("NA", 11), ("-gone", 12))
    ]
    people = "participant,exclude\n007,\nNA,\n-gone,yes\n"
    write(tmp_path, {"all/screen.csv": pd.concat(rows), "all/participants.csv": people})
    study = Study(by_hand, {"data": {"path": "all"}}, directory=tmp_path)
    assert list(study.stream("screen", "NA")["local_time"].dt.hour) == [11, 11]
    with pytest.raises(InputError, match="excluded"):
        study.stream("screen", "-gone")


@pytest.mark.parametrize("method", ["run", "check"])
def test_a_bad_file_is_one_plain_error(by_hand, tmp_path, capsys, method):
    write(tmp_path, {"data/007/screen.csv": "timestamp,colour\n1711879200000,3\n"})
    with pytest.raises(RunError, match=r"^data/007/screen.csv.*screen_status") as raised:
        getattr(Study(by_hand, directory=tmp_path), method)()
    assert "\n" not in str(raised.value)
    assert "screen.csv" not in "".join(capsys.readouterr())


def test_a_job_that_fails_gives_its_own_message(by_hand, tmp_path):
    write(tmp_path, {"sums.csv": "participant,steps\n007,1\n007,2\n"})
    table = {"per_person": "sums", "features": ["steps"]}
    data = {"format": "table", "path": "sums.csv", "tables": table}
    with pytest.raises(RunError, match=r"^sums should have one row a person.*day_number\.$"):
        Study({"name": "sums", "data": data}, directory=tmp_path).daily()


def test_text_comes_back_as_it_was_written(tmp_path):
    table = pd.DataFrame(
        {"participant": ["007", "NA", "=1+1"], "wave": ["01", "02", None], "-x": [-1.5, 0, None]}
    )
    for dates in (pd.to_datetime(["2024-03-31", None, "2024-04-01"]), ["day 1", "day 2", None]):
        write_csv(table.assign(date=dates), tmp_path / "table.csv")
        pd.testing.assert_frame_equal(read_table(tmp_path / "table.csv"), table.assign(date=dates))


def test_read_names_what_it_does_not_know(by_hand, tmp_path):
    source = by_hand["data"] | {"path": tmp_path / "data"}
    with pytest.raises(InputError, match="Did you mean 'screen'"):
        moodtrace.read("scren", **source)
    with pytest.raises(InputError, match="kind='survey'"):
        moodtrace.read("phq9", **source)


def test_importing_the_package_loads_nothing_else():
    loaded = "[m for m in sys.modules if m.startswith(('moodtrace.', 'pandas', 'pydantic'))]"
    script = f"import sys, moodtrace; sys.exit(str({loaded}))"
    done = subprocess.run([sys.executable, "-c", script], cwd=PACKAGE.parent, capture_output=True)
    assert done.stderr.strip() == b"[]"


def test_editors_see_the_names_that_python_does():
    tree = ast.parse((PACKAGE / "api/__init__.py").read_text())
    imports = (node for node in ast.walk(tree) if isinstance(node, ast.ImportFrom))
    typed = {name.asname: node.module for node in imports for name in node.names if name.asname}
    assert typed == PUBLIC
    assert set(PUBLIC) <= set(dir(moodtrace))
    with pytest.raises(AttributeError, match="Did you mean 'Study'"):
        moodtrace.study  # noqa: B018


def test_the_imports_of_earlier_docs_work():
    from moodtrace.features import load_sensor
    from moodtrace.models.evaluate import cross_validate
    from moodtrace.readers.notebook import read
    from moodtrace.windows.sample import Sample

    assert (read, Sample) == (moodtrace.read, moodtrace.Sample)
    assert load_sensor("screen") == moodtrace.load_sensor("screen")
    ours, theirs = map(inspect.signature, (moodtrace.cross_validate, cross_validate))
    assert list(ours.parameters) == list(theirs.parameters)
