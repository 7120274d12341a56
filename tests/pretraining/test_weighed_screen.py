"""A screen sums the columns of sets that have nothing to learn. It must agree with fitting each."""

import numpy as np
import pandas as pd
import pytest

import adasampling as ada


class Forwarding:
    """A user's source, which learns one set at a time and refuses those of one size."""

    def __init__(self, source, refused=None):
        self.name, self._source, self._refused = source.name, source, refused

    def prepare(self, ids):
        self._source.prepare(ids)

    def fame(self):
        return self._source.fame()

    def learn(self, positives):
        if len(positives) == self._refused:
            raise ada.AdaSamplingError("Not this one.")
        return self._source.learn(positives)


@pytest.mark.parametrize("other_sets", [False, True])
def test_each_set_of_several_batches_agrees_with_its_full_ranking(world, model, other_sets):
    ids = world.table.index
    sets = {"healthy": ids[~world.is_ill][40:70], **world.sets}
    options = {"evidence": world.evidence, "pretrained": model, "other_sets": other_sets}
    options |= {"cv": {gene: at // 3 % 2 for at, gene in enumerate(ids)}, "background": ids[100:]}
    screen = ada.screen(world.table, sets, n_jobs=2, **options)
    for name in ("sign 0", "sign 32", "sign 59"):
        alone, own = (
            ada.prioritize(world.table, sets[name], **options),
            screen.positives.query("set == @name"),
        )
        np.testing.assert_allclose(screen.scores[name], alone.table["score"][ids], atol=1e-4)
        np.testing.assert_allclose(own["held_out_rank"], alone.table["held_out_rank"][own["id"]], atol=1)
        assert screen.validation.loc[name, "fame_auroc"] == pytest.approx(
            alone.validation.loc["fame alone", "auroc"]
        )
    serial = ada.screen(world.table, sets, n_jobs=1, **options)
    pd.testing.assert_frame_equal(serial.scores, screen.scores, check_exact=True)
    pd.testing.assert_frame_equal(serial.positives, screen.positives, check_exact=True)


def test_a_users_source_counts_alike_and_its_error_loses_one_set(world, model):
    sets = dict(list(world.sets.items())[:4]) | {"refused": world.known} | world.sets
    mine = [Forwarding(ada.evidence.Network(world.edges, name="net"), len(world.known)), world.evidence[1]]
    with pytest.warns(ada.AdaSamplingWarning, match="Not this one"):
        found = ada.screen(world.table, sets, evidence=mine, pretrained=model, cv=None)
    usual = ada.screen(world.table, world.sets, evidence=world.evidence, pretrained=model, cv=None)
    assert list(found.skipped) == ["refused"]
    pd.testing.assert_frame_equal(found.scores, usual.scores, atol=1e-5)
