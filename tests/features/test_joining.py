import numpy as np

from moodtrace.features.joining import DatedTable


def test_many_people_with_different_columns_keep_their_own_values():
    table, days = DatedTable(), np.arange(3)
    for person in range(600):
        table.add(
            f"P{person}", days, {"early" if person < 300 else "late": person + days / 10}, days > 0
        )
    found = table.frame().set_index("participant")
    assert found.loc["P299", "early"].tolist() == [299.1, 299.2]
    assert found.loc["P599", "late"].tolist() == [599.1, 599.2]
    assert found[["early", "late"]].count().tolist() == [600, 600]
