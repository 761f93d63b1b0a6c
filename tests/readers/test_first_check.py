"""In a large study, the first check parses only the files that do not look like sound ones."""

import pytest

from moodtrace.config.sources import Source
from moodtrace.readers.discovery import check
from moodtrace.readers.discovery.inventory import take_inventory
from moodtrace.surveys.scales import SCALES
from readers.samples import at
from support import write

SOUND = f"timestamp,screen_status\n{at('09:00')},3\n{at('09:05')},0\n"


def findings(folder, last, monkeypatch, **zone):
    """Of ten people, after three sound files are enough. Also counts the files parsed."""
    write(folder, {f"P{n}/screen.csv": SOUND if n < 9 else last for n in range(10)})
    source = Source(format="aware", path=str(folder), participants="none", **zone)
    parsed, check_file = [], check.check_file
    monkeypatch.setattr(
        check, "check_file", lambda *each, **more: parsed.append(1) or check_file(*each, **more)
    )
    return check.check_files(take_inventory([source], {}), enough=3), len(parsed)


@pytest.mark.parametrize(
    "last",
    [
        SOUND.replace("screen_status", "state of it"),
        "timestamp,screen_status\n1.7E+12,3\n1.7E+12,0\n",
        "timestamp,screen_status\n03/04/2024 09:00,3\n03/04/2024 09:05,0\n",
        SOUND.replace(",3", ",woken").replace(",0\n", ",dozing\n"),
        b"\x00\x01\n\x02\n\x03",
    ],
)
def test_a_file_that_was_saved_otherwise_is_still_named(tmp_path, monkeypatch, last):
    found, parsed = findings(tmp_path, last, monkeypatch, timezone="UTC")
    assert parsed == 4
    assert ["P9" in problem for problem in found.problems] == [True]


def test_files_that_are_not_parsed_still_count(tmp_path, monkeypatch):
    found, parsed = findings(tmp_path, SOUND, monkeypatch)
    assert (parsed, len(found.people["stream", "screen"])) == (3, 10)
    assert found.passed_over == 7
    assert "no time zone for 'P0', 'P1', 'P2' and 7 more" in found.problems[0]


@pytest.mark.parametrize(("enough_typed", "passed_over", "problems"), [(10, 0, 1), (6, 4, 0)])
def test_questionnaires_are_parsed_whole_until_there_are_very_many(
    tmp_path, monkeypatch, enough_typed, passed_over, problems
):
    header = "timestamp," + ",".join(f"item_{n}" for n in range(1, 10))
    write(
        tmp_path,
        {
            f"P{n}/phq9.csv": f"{header}\n{at('09:00')}{',1' * 8},{1 if n < 9 else 7}\n"
            for n in range(10)
        },
    )
    write(tmp_path, {"P0/screen.csv": SOUND})
    monkeypatch.setattr(check, "ENOUGH_TYPED", enough_typed)
    source = Source(format="aware", path=str(tmp_path), participants="none", timezone="UTC")
    found = check.check_files(take_inventory([source], SCALES), enough=3)
    assert (found.passed_over, len(found.problems)) == (passed_over, problems)
    assert len(found.people["survey", "phq9"]) == 10 - problems
