import pytest
from sklearn.utils.estimator_checks import parametrize_with_checks

import adasampling as ada

QUICK = {"n_estimators": 2, "n_jobs": 1}


def exemptions(estimator):
    resampled = {
        f"check_sample_weight_equivalence_on_{kind}_data": "Weights equal repeats only on average."
        for kind in ("dense", "sparse")
    }
    if getattr(estimator, "mode", "pu") == "noise":
        return resampled
    return resampled | {
        "check_classifiers_classes": "Text labels need pos_label: which one is positive is never guessed."
    }


@pytest.mark.filterwarnings("ignore::sklearn.exceptions.SkipTestWarning")
@pytest.mark.filterwarnings("error:The adaptive rounds")
@parametrize_with_checks(
    [
        ada.AdaSamplingClassifier(n_rounds=1, **QUICK),
        ada.AdaSamplingClassifier(mode="noise", n_rounds=1, **QUICK),
        ada.BaggingPUClassifier(**QUICK),
        ada.ElkanNotoClassifier("ridge-logit", classifier_params={"C": 1}),
    ],
    expected_failed_checks=exemptions,
)
def test_scikit_learn_checks(estimator, check):
    check(estimator)
