"""The few numerical routines that classifier plugins share."""

from adasampling.numerics._arrays import SavedAsArrays
from adasampling.numerics._distances import column_scaling, distance_blocks, rbf_expansion, rbf_kernel
from adasampling.numerics._logistic import ridge_logistic
from adasampling.numerics._sigmoid import fit_sigmoid, platt_targets, two_columns
from adasampling.numerics._svm import SvmSolution, SvmSolver

__all__ = [
    "SavedAsArrays",
    "SvmSolution",
    "SvmSolver",
    "column_scaling",
    "distance_blocks",
    "fit_sigmoid",
    "platt_targets",
    "rbf_expansion",
    "rbf_kernel",
    "ridge_logistic",
    "two_columns",
]
