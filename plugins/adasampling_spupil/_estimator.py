"""The scikit-learn estimator, which runs the two steps in turn."""

import warnings
from collections.abc import Hashable, Mapping
from typing import Any, Literal, Self

import numpy as np
from scipy.special import expit
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.utils import Tags, check_random_state
from sklearn.utils.validation import check_is_fitted

from adasampling import as_matrix, binary_labels
from adasampling._types import Data, PerRow
from adasampling.errors import AdaSamplingError, AdaSamplingWarning
from adasampling.numerics import two_columns
from adasampling_spupil._calibration import fit_log_odds
from adasampling_spupil._completion import completed
from adasampling_spupil._data import prediction_blocks, privileged_rows, track_columns
from adasampling_spupil._dual import require_small_dual, solve_dual
from adasampling_spupil._features import KernelMap, Scaler, kernel_map
from adasampling_spupil._pairs import Pairs, choose_pairs, pair_sets
from adasampling_spupil._primal import solve_primal
from adasampling_spupil._problem import Problem, Solution, build_problem
from adasampling_spupil._settings import check_settings
from adasampling_spupil._similarity import Similarity, candidate_spaces, weigh_rows

_MIN_PAIR_BUDGET = 2000
_PAIRS_PER_ROW = 5
_NOT_CONVERGED = {
    "max_iter": "SPUPIL's solver did not converge within max_iter iterations, so the scores may be poor. "
    "Raise max_iter or tol.",
    "stalled": "SPUPIL's solver did not converge: rounding error stopped it short of tol. The scores are "
    "usable if duality_gap_ is small. Raise tol, or bring C, theta and gamma closer to their defaults.",
}


class SPUPIL(ClassifierMixin, BaseEstimator):
    """Positive-unlabeled learning with privileged features, after Liu, Liu and Xiao (2022).

    Privileged features are known for the training rows only. Step 1 weighs each unlabeled row by how
    many of its neighbours are labeled. Step 2 fits a Ranking SVM to weighted pairs of rows, and lets a
    function of the privileged features explain its slack. Prediction uses the regular features alone.

    Parameters
    ----------
    C : float, default=0.1
        The pairs' costs add up to ``C`` times the number of rows.
    C1, C2, C3 : float, default=1.0
        Relative costs of the three sets of pairs: positive over reliable negative, positive over
        ambiguous, and ambiguous over reliable negative. 0 drops the second or the third set.
    gamma : float, default=1.0
        Penalty on the correcting function's weights. This is the paper's γ, not a kernel's width.
    theta : float, default=5.0
        Price of slack that the privileged features do not explain. At 1 or below, step 2 ignores them.
    kernel, privileged_kernel : {"rbf", "linear"}, default="rbf"
        Kernels on the standardised regular and privileged features.
    bandwidth : float, default=1.0
        Both RBF kernels are exp(−‖u − v‖² / (bandwidth² · number of columns)).
    privileged_pairs : {"sum", "difference"}, default="sum"
        A pair's privileged vector: its two rows' sum with an intercept, or their difference.
    reliable_fraction : float, default=0.5
        Share of the unlabeled rows taken as reliable negatives. Keep it below the share that you believe
        to be negative. 1 skips step 1.
    n_neighbors : int or None, default=None
        Neighbours in step 1. None is 1.5 times the rows per labeled row, and at least 5.
    neighbor_space : {"auto", "regular", "joined", "privileged"}, default="auto"
        Features in which step 1 finds neighbours. "auto" blends the three spaces by how well each tells
        labeled rows from unlabeled ones.
    calibration : {"weights", "balanced"}, default="weights"
        Fit probabilities to step 1's weights as they are, or with the labeled rows counting as much in
        total as the unlabeled ones.
    rank, privileged_rank : int, default=500 and 30
        Most features in each kernel's Nyström map. A rank of the number of rows is exact.
    max_pairs : int or None, default=None
        Above this number, pairs are sampled. None is 5 a row, and at least 2,000.
    solver : {"primal", "dual"}, default="primal"
        Both solve the same problem. The dense dual is a slow reference for up to 3,000 pairs.
    tol : float, default=1e-4
        The solver's tolerance on the relative gap and on feasibility.
    max_iter : int, default=100
        Most interior-point iterations.
    pos_label : label or None, default=None
        The value of ``y`` that marks a known positive. Needed unless ``y`` is 0/1, −1/1 or boolean.
    random_state : int, RandomState or None, default=None
        Seeds the choice of pairs and of Nyström landmarks.

    Attributes
    ----------
    classes_ : ndarray of shape (2,)
        The labels, sorted, in the order of ``predict_proba``'s columns.
    positive_weight_, negative_weight_ : ndarray of shape (n_samples,)
        The similarity weights m⁺ and m⁻ = 1 − m⁺ of the training rows.
    reliable_negative_ : ndarray of bool, shape (n_samples,)
        The training rows taken as negative.
    space_weights_ : dict
        The weight of each space that step 1 used. Empty if the step was skipped.
    w_, w_star_ : ndarray
        Weights of the ranking and the correcting function on their kernels' features. ``w_star_`` is
        empty without privileged features.
    n_pairs_, n_iter_ : int
        Pairs in the problem, and the solver's iterations.
    solver_status_ : {"optimal", "max_iter", "stalled"}
        Why the solver stopped. Anything but "optimal" comes with a warning.
    objective_, duality_gap_ : float
        The primal objective, and its relative distance from the dual objective.
    """

    partial_privileged = True
    """Tells AdaSampling's loop that rows may lack privileged features."""

    def __init__(
        self,
        *,
        C: float = 0.1,
        C1: float = 1.0,
        C2: float = 1.0,
        C3: float = 1.0,
        gamma: float = 1.0,
        theta: float = 5.0,
        kernel: Literal["rbf", "linear"] = "rbf",
        privileged_kernel: Literal["rbf", "linear"] = "rbf",
        bandwidth: float = 1.0,
        privileged_pairs: Literal["sum", "difference"] = "sum",
        reliable_fraction: float = 0.5,
        n_neighbors: int | None = None,
        neighbor_space: Literal["auto", "regular", "joined", "privileged"] = "auto",
        calibration: Literal["weights", "balanced"] = "weights",
        rank: int = 500,
        privileged_rank: int = 30,
        max_pairs: int | None = None,
        solver: Literal["primal", "dual"] = "primal",
        tol: float = 1e-4,
        max_iter: int = 100,
        pos_label: Hashable = None,
        random_state: int | np.random.RandomState | None = None,
    ) -> None:
        self.C = C
        self.C1 = C1
        self.C2 = C2
        self.C3 = C3
        self.gamma = gamma
        self.theta = theta
        self.kernel = kernel
        self.privileged_kernel = privileged_kernel
        self.bandwidth = bandwidth
        self.privileged_pairs = privileged_pairs
        self.reliable_fraction = reliable_fraction
        self.n_neighbors = n_neighbors
        self.neighbor_space = neighbor_space
        self.calibration = calibration
        self.rank = rank
        self.privileged_rank = privileged_rank
        self.max_pairs = max_pairs
        self.solver = solver
        self.tol = tol
        self.max_iter = max_iter
        self.pos_label = pos_label
        self.random_state = random_state

    def fit(self, X: Data, y: PerRow, X_privileged: Data | str | None = None) -> Self:
        """Fit on known positives and unlabeled rows.

        ``X`` is an array, DataFrame, sparse matrix or AnnData. ``y`` and ``X_privileged`` are matched to
        its rows by name if both have names; for an AnnData they may name a column, and a layer or an ``obsm``
        key. A row that ``X_privileged`` lacks, or holds as all NaN, gets values predicted from ``X``.
        Without ``X_privileged``, the model is a weighted Ranking SVM.
        """
        check_settings(self)
        if X_privileged is None and self.neighbor_space in ("joined", "privileged"):
            raise AdaSamplingError(f"neighbor_space={self.neighbor_space!r} needs privileged features.")
        matrix = as_matrix(X).require_finite()
        classes, positive_index, labeled = binary_labels(y, self.pos_label, data=matrix)
        for_neighbors = privileged = privileged_rows(X_privileged, matrix)
        track_columns(self, matrix, reset=True)
        rng = check_random_state(self.random_state)
        scaler = Scaler.of(unscaled := matrix.dense())
        regular = scaler(unscaled)
        if privileged is not None:
            scaled = Scaler.of(privileged[~np.isnan(privileged[:, 0])])(privileged)
            for_neighbors, privileged = completed(scaled, regular, labeled, self.bandwidth, rng)

        spaces = candidate_spaces(regular, for_neighbors, self.neighbor_space)
        similarity = weigh_rows(spaces, labeled, self.reliable_fraction, self.n_neighbors)
        pairs = self._choose_pairs(similarity, rng)

        feature_map = kernel_map(regular, self.kernel, self.bandwidth, self.rank, rng)
        features = feature_map(regular)
        if privileged is not None:
            privileged_map = kernel_map(
                privileged, self.privileged_kernel, self.bandwidth, self.privileged_rank, rng
            )
            privileged = privileged_map(privileged)
        problem = build_problem(
            features,
            privileged,
            pairs,
            privileged_pairs=self.privileged_pairs,
            gamma=self.gamma,
            theta=self.theta,
        )
        solve = solve_dual if self.solver == "dual" else solve_primal
        solution = solve(problem, float(self.tol), int(self.max_iter))
        slope, intercept = fit_log_odds(features @ solution.w, similarity, self.calibration == "balanced")

        # scikit-learn's scores speak for the second class, whichever is the positive one.
        sign = 1 if positive_index == 1 else -1
        self._scaler = scaler
        self._log_odds = feature_map.along(sign * slope * solution.w)
        self._intercept = sign * intercept
        self.classes_ = classes
        self._report(similarity, problem, solution)
        return self

    def decision_function(self, X: Data) -> np.ndarray:
        """Return the log-odds of ``classes_[1]``: the ranking score, rescaled so that 0 is the boundary."""
        check_is_fitted(self, "classes_")
        scores = [self._log_odds(self._scaler(block)) for block in prediction_blocks(self, X)]
        return np.concatenate(scores) + self._intercept

    def predict_proba(self, X: Data) -> np.ndarray:
        """Return each row's probability of each class, in the order of ``classes_``."""
        return two_columns(expit(self.decision_function(X)))

    def predict(self, X: Data) -> np.ndarray:
        """Return each row's more probable class."""
        is_second = self.decision_function(X) > 0
        return self.classes_[is_second.astype(int)]

    def to_arrays(self) -> dict[str, np.ndarray | float]:
        """Return what prediction needs, as plain arrays and numbers. It holds nothing privileged."""
        check_is_fitted(self, "classes_")
        arrays: dict[str, np.ndarray | float] = {
            "classes": self.classes_,
            "mean": self._scaler.mean,
            "divisor": self._scaler.divisor,
            "coefficients": self._log_odds.coefficients,
            "intercept": self._intercept,
            "decay": self._log_odds.decay,
        }
        if self._log_odds.landmarks is not None:
            arrays["landmarks"] = self._log_odds.landmarks
        if hasattr(self, "feature_names_in_"):
            arrays["feature_names"] = self.feature_names_in_
        return arrays

    @classmethod
    def from_arrays(cls, arrays: Mapping[str, Any]) -> Self:
        """Return a model that predicts as the one that gave ``arrays`` did, without its record of the fit."""
        model = cls()
        model.classes_ = np.asarray(arrays["classes"])
        model._scaler = Scaler(arrays["mean"], arrays["divisor"])
        model._log_odds = KernelMap(arrays["coefficients"], arrays.get("landmarks"), float(arrays["decay"]))
        model._intercept = float(arrays["intercept"])
        model.n_features_in_ = len(arrays["mean"])
        if "feature_names" in arrays:
            model.feature_names_in_ = np.asarray(arrays["feature_names"], dtype=object)
        return model

    def _choose_pairs(self, similarity: Similarity, rng: np.random.RandomState) -> Pairs:
        n_rows = len(similarity.labeled)
        sets = pair_sets(similarity, self.C1, self.C2, self.C3)
        max_pairs = self.max_pairs or max(_MIN_PAIR_BUDGET, _PAIRS_PER_ROW * n_rows)
        if self.solver == "dual":
            require_small_dual(min(max_pairs, sum(pair_set.size for pair_set in sets)))
        return choose_pairs(sets, max_pairs, self.C * n_rows, rng)

    def _report(self, similarity: Similarity, problem: Problem, solution: Solution) -> None:
        self.positive_weight_ = similarity.positive_weight
        self.negative_weight_ = 1 - similarity.positive_weight
        self.reliable_negative_ = similarity.reliable_negative
        self.space_weights_ = similarity.space_weights
        self.w_, self.w_star_ = solution.w.copy(), solution.w_star.copy()
        self.n_pairs_, self.n_iter_ = len(problem.cost), solution.n_iter
        self.solver_status_ = solution.status
        self.objective_ = problem.primal_objective(solution.w, solution.w_star)
        self.duality_gap_ = problem.relative_gap(solution)
        if solution.status != "optimal":
            warnings.warn(_NOT_CONVERGED[solution.status], AdaSamplingWarning, stacklevel=3)

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.classifier_tags.multi_class = False
        tags.input_tags.sparse = True
        return tags


def in_loop(**parameters: Any) -> SPUPIL:
    """Return the SPUPIL behind ``classifier="spupil"``. Any of SPUPIL's parameters may be given.

    AdaSampling has already chosen the negatives and balanced the classes, so step 1 is skipped: it would
    take half of those negatives for possible positives.
    """
    return SPUPIL(**{"reliable_fraction": 1.0, "calibration": "balanced", **parameters})
