import numpy as np
import pandas as pd

import adasampling as ada


def test_activities_are_filtered_and_searched_by_site(page):
    ids = [f"G{row};S9;" for row in range(200)]
    changes = pd.DataFrame(
        {"<b>EGF</b>": np.random.default_rng(0).normal(size=200) + 3 * (np.arange(200) < 8)}, ids
    )
    page.open(ada.kinase_activity(changes, {"UP": ids[:8], "FLAT": ids[50:60]}))
    assert page.texts("#overview thead th") == ["<b>EGF</b>"]
    assert page.column("activities-table") == ["UP"]
    page.search("activities-table", "G55")
    assert page.column("activities-table") == ["FLAT"]
