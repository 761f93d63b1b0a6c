import numpy as np
import pandas as pd

from moodtrace.storage import write_csv


def test_text_is_kept_from_running_and_numbers_are_left_alone(tmp_path):
    table = pd.DataFrame({"=id": ["@a", "b", None], "mixed": np.array([-1.5, "-x", None], object)})
    write_csv(table.assign(number=[-0.25, np.nan, 1e-20]), tmp_path / "out.csv")
    lines = (tmp_path / "out.csv").read_text().splitlines()
    assert lines == ["'=id,mixed,number", "'@a,-1.5,-0.25", "b,'-x,", ",,1e-20"]
