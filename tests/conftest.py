import os
import tarfile
from pathlib import Path

import pytest
from hypothesis import settings

# Two test processes, each with a pool of threads, would only slow each other.
os.environ.setdefault("OMP_NUM_THREADS", "1")

settings.register_profile("quick", derandomize=True, deadline=None, max_examples=40, database=None)
settings.load_profile("quick")


@pytest.fixture(scope="session")
def outside_data(tmp_path_factory):
    """Unpacks an archive of public data, which is not part of the project, and gives its folder."""
    folder = tmp_path_factory.mktemp("outside")

    def unpack(name):
        archive = Path(os.environ.get("MOODTRACE_TEST_DATA", "none"), f"{name}.tar.xz")
        if not archive.is_file():
            pytest.skip(f"MOODTRACE_TEST_DATA does not name a folder with {archive.name}")
        target = folder / name
        if not target.exists():
            with tarfile.open(archive) as packed:
                packed.extractall(target, filter="data")
        return target / name if (target / name).is_dir() else target

    return unpack


@pytest.fixture
def moodtrace(tmp_path, monkeypatch, capsys):
    """Runs the command in this process, in an empty folder, and gives all that it said."""
    from moodtrace.cli import main

    monkeypatch.chdir(tmp_path)

    def run(*arguments, fails=False):
        monkeypatch.setattr("sys.argv", ["moodtrace", *map(str, arguments)])
        last_words = ""
        try:
            main()
        except SystemExit as stop:
            last_words = str(stop.code)
        said = capsys.readouterr().out + last_words
        assert bool(last_words) == fails, said
        return said

    return run
