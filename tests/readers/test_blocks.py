"""A file read in blocks, with its rows waiting on disk, gives what the whole file gives."""

import gzip
import io

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from moodtrace.errors import InputError
from moodtrace.readers import frames
from moodtrace.readers.discovery.people import Person, Roster
from moodtrace.readers.file_sets import FileSet
from moodtrace.readers.mapping import stream_table
from moodtrace.readers.rows import parsing, spilling, tally
from moodtrace.readers.rows.parsing import RawFile
from moodtrace.readers.streams import read_people_data
from moodtrace.readers.text import blocks
from readers.samples import at, lines
from support import HELSINKI

START = at("09:00")
HEADER = "timestamp,device_id,double_light_lux,label"


def read(path, stream="light", block=None, *, may_read_whole=False, **spelling):
    """Each person's frame, the counts of dropped rows and the log."""
    with pytest.MonkeyPatch.context() as patch:
        if block:
            patch.setattr(blocks, "BLOCK_BYTES", block)
            patch.setattr(spilling, "MOST_BYTES_HELD", 2000)
            for module in (tally, frames):
                patch.setattr(module, "SLICE_ROWS", 7)
        if not may_read_whole:
            patch.delattr(parsing, "read_cells")
        table = stream_table(stream, **spelling)
        files = FileSet([table], [RawFile(str(path), 0, None)], Roster({}, Person(HELSINKI)))
        found = {data.participant: data.frame.to_csv() for data in read_people_data(files, {})}
    return found, files.tally.counts, sorted(files.tally.places)


def sound_rows(count, seed=0):
    random = np.random.default_rng(seed)
    return [
        f"{START + 1000 * random.integers(40)},P{random.integers(3)},{random.integers(3)}.5,"
        for _ in range(count)
    ]


ODD_ROWS = [
    "",
    HEADER,
    "# a note, here",
    f"{START},P1",
    f"{START},P1,dim,",
    f"{START},P1,NA,",
    "12,P2,1,",
    f'{START},P0,7,"two\nlines, and ""quotes"""',
    f"{START},P0,8,Zoë",
    f"{START},P1,1,a,b",
]


@settings(max_examples=15)
@given(
    odd=st.lists(st.tuples(st.integers(20, 200), st.sampled_from(ODD_ROWS)), max_size=12),
    block=st.integers(200, 1200),
    ending=st.sampled_from(["\n", "\r\n"]),
    encoding=st.sampled_from(["utf-8", "utf-8-sig", "utf-16"]),
)
def test_block_size_leaves_no_trace(tmp_path_factory, odd, block, ending, encoding):
    body = sound_rows(200)
    for position, row in odd:
        body.insert(position, row)
    text = "Light export\n" + lines(HEADER, "ms,,lux,", *body, "Total,,300,")
    path = tmp_path_factory.getbasetemp() / "light.csv"
    path.write_bytes(text.replace("\n", ending).encode(encoding))
    frames, counts, _ = whole = read(path)
    assert len(frames) == 3 and counts["P0", "duplicate"] > 0
    assert read(path, block=block) == whole


@pytest.mark.parametrize("name", ["light.csv.gz", "light.parquet"])
def test_packed_files_come_in_blocks_too(tmp_path, name):
    text = lines(HEADER, *sound_rows(300))
    (tmp_path / "light.csv").write_text(text)
    (tmp_path / "light.csv.gz").write_bytes(gzip.compress(text.encode()))
    pd.read_csv(io.StringIO(text)).to_parquet(tmp_path / "light.parquet")
    assert read(tmp_path / name, block=640) == read(tmp_path / "light.csv")


def test_faults_are_judged_over_the_whole_file(tmp_path):
    path, sound = tmp_path / "light.csv", sound_rows(400)
    unreadable, reset = [f"{START},P1,dim,"], ["12,P1,1,"]
    path.write_text(lines(HEADER, *sound[:200], *unreadable * 30, *reset * 90, *sound[200:]))
    _, counts, log = read(path, block=300)
    assert (counts["P1", "unreadable lux"], counts["P1", "impossible time"]) == (30, 90)
    assert f"{path}, row 202: unreadable lux (30 in all)" in log
    path.write_text(lines(HEADER, *sound[:200], *unreadable * 100, *sound[200:]))
    with pytest.raises(InputError, match=r"row 202, .*not a number; 20% of the rows"):
        read(path, block=300)


def test_what_only_the_whole_file_can_tell_is_not_guessed(tmp_path):
    """The last row alone shows that the day comes first, and that the comma is decimal."""
    path = tmp_path / "light.csv"
    body = [f'03/04/2024 09:{n:02}:00Z,P1,"1,250",' for n in range(60)]
    path.write_text(lines(HEADER, *body, '13/04/2024 09:00:00Z,P1,"2,5",'))
    for known in ({"date_order": "day_first"}, {"decimal": "comma"}):
        frames = read(path, block=300, may_read_whole=True, **known)[0]
        first = pd.read_csv(io.StringIO(frames["P1"])).iloc[0]
        assert (first["time"], first["lux"]) == (at("09:00", "2024-04-03", "UTC"), 1.25)
    assert read(path, block=300, date_order="day_first", decimal="comma")[0] == frames


def test_a_row_of_acceleration_takes_22_bytes(tmp_path):
    path = tmp_path / "accelerometer.csv"
    path.write_text(lines("timestamp,device_id,x,y,z", (START, "P1", 0, 0, 9.8)))
    files = FileSet(
        [stream_table("accelerometer")], [RawFile(str(path), 0, None)], Roster({}, Person("UTC"))
    )
    assert next(read_people_data(files, {})).frame.memory_usage(index=False).sum() == 22
