import json
import zipfile

from moodtrace.readers.discovery.buckets import fingerprint
from moodtrace.steps.report import provenance
from support import snakemake, write

# Of "abc", from FIPS 180-2.
ABC = "ba7816bf8f01cfea414140de5dae2223b00361a396177a9cb410ff61f20015ad"


def test_only_new_or_changed_files_are_read(tmp_path, monkeypatch):
    read, sha256 = [], provenance._sha256
    monkeypatch.setattr(
        provenance, "_sha256", lambda path, seen: read.append(path) or sha256(path, seen)
    )
    monkeypatch.chdir(tmp_path)

    def hashes(*paths):
        files = {path: list(fingerprint(path)) for path in paths}
        return [each["sha256"] for each in provenance.hashed(files, tmp_path / "kept")]

    write(tmp_path, {"a": "abc", "b": "other", "c": "abc"})
    assert hashes("a", "b")[1] != ABC
    write(tmp_path, {"b": "abc"})
    assert hashes("a", "b", "c") == [ABC] * 3
    assert read == ["a", "b", "b", "c"]


def test_a_file_that_changed_after_it_was_read_gets_no_hash(tmp_path):
    write(tmp_path, {"a": "read"})
    files = {(path := str(tmp_path / "a")): list(fingerprint(path))}
    write(tmp_path, {"a": "appended"})
    assert provenance.hashed(files, tmp_path / "kept")[0]["sha256"] is None


def test_a_run_records_its_inputs_and_snakemakes_report_names_nobody(tmp_path):
    fixes = "timestamp,double_latitude,double_longitude\n1714550000000,61.98765,25.43219\n"
    files = {
        "data/participants.csv": "participant,exclude\nPerson1,no\nWithdrawn,yes\n",
        "data/places.csv": "kind,latitude,longitude\ngym,61.98765,25.43219\n",
        "data/Person1/locations.csv": fixes,
    }
    write(tmp_path, files | {"data/Withdrawn/locations.csv": fixes})
    data = {"format": "aware", "path": "data", "timezone": "UTC"}
    snakemake(tmp_path, config={"name": "s", "seed": 7, "data": data})
    text = (tmp_path / "results/s/provenance.json").read_text()
    record = json.loads(text)
    assert {each["path"]: each["bytes"] for each in record["inputs"] if each["sha256"]} == {
        path: len(content) for path, content in files.items()
    }
    location = record["config"]["features"]["main"]["location"]
    assert location["places"] == {"file": "data/places.csv", "rows": 1}
    assert (record["seed"], location["min_hours"]) == (7, 12)
    assert not any(word in text for word in ("61.98", "25.43", "Withdrawn"))

    snakemake(tmp_path, "--report", "all.zip")
    with zipfile.ZipFile(tmp_path / "all.zip") as archive:
        names = {name.rpartition("/")[2] for name in archive.namelist()}
        everything = b"".join(map(archive.read, archive.namelist()))
    assert {"coverage.png", "tables.docx", "findings.csv"} <= names
    assert not {"coverage_by_person.png", "provenance.json"} & names
    assert b"A fall shows drop-out" in everything
    assert b"Person1" not in everything
