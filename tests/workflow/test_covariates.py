"""Covariates that vary in time, from files to tables."""

import numpy as np
import pandas as pd

from support import snakemake


def test_a_feature_or_a_questionnaire_can_be_a_covariate(tmp_path):
    """The score follows anxiety and steps; the other two features only follow those."""
    random, count = np.random.default_rng(0), 40 * 5
    anxiety, steps = random.integers(0, 8, (2, count))
    keys = pd.DataFrame(
        {
            "participant": np.repeat([f"p{number}" for number in range(40)], 5),
            "date": np.tile(pd.date_range("2024-03-04", periods=5, freq="7D"), 40),
        }
    )
    noise = random.normal(size=(2, count))
    tables = {
        "days": keys.assign(steps=steps, distance=steps + noise[0], calls=anxiety + noise[1]),
        "gad7": keys.assign(total=anxiety),
        "phq9": keys.assign(total=anxiety + steps + random.integers(0, 5, count)),
    }
    (tmp_path / "data").mkdir()
    for name, table in tables.items():
        table.to_csv(tmp_path / f"data/{name}.csv", index=False)
    files = [{"daily": "w", "files": "days.csv"}]
    files += [{"survey": name, "files": f"{name}.csv"} for name in ("gad7", "phq9")]
    plain = {"outcome": {"survey": "phq9"}, "window": {"span": "same_day"}, "models": []}
    config = {
        "name": "s",
        "data": {"format": "table", "path": "data", "timezone": "UTC", "tables": files},
        "analyses": {"plain": plain, "adjusted": plain | {"covariates": ["gad7", "w_steps"]}},
    }
    targets = [f"results/s/{name}/tables/within_person.csv" for name in config["analyses"]]
    snakemake(tmp_path, "--", *targets, config=config)
    before, after = (pd.read_csv(tmp_path / each, index_col="feature")["p"] for each in targets)
    assert before.max() < 1e-4
    assert set(after.index) == {"w_distance", "w_calls"}
    assert after.min() > 0.01
