import warnings
from concurrent.futures import ThreadPoolExecutor

import pytest

from adasampling._runtime import one_call, run_tasks
from adasampling._spelling import argument, spelt_as


def elsewhere(function, *arguments):
    with ThreadPoolExecutor(1) as pool:
        return pool.submit(function, *arguments).result()


def test_a_call_leaves_the_warning_filters_of_other_threads_alone():
    @one_call
    def call():
        with pytest.raises(UserWarning, match="theirs"):
            elsewhere(warnings.warn, "theirs")
        warnings.warn("ours", stacklevel=1)
        elsewhere(warnings.filterwarnings, "ignore", "added meanwhile|ours")

    with warnings.catch_warnings():
        warnings.simplefilter("error")
        before = list(warnings.filters)
        call()
        assert warnings.filters[0][1].pattern == "added meanwhile|ours"
        assert warnings.filters[1:] == before


def test_workers_name_flags_as_their_caller_does():
    names = one_call(lambda: run_tasks(argument, ["random_state", "axis"], n_jobs=2))
    with spelt_as({"random_state": "--seed"}):
        assert names() == ["--seed", "axis"]
    assert names() == ["random_state", "axis"]
