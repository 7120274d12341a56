"""Run calls in an installed copy of R's AdaSampling, for the benchmarks that stand beside it."""

import shutil
import subprocess
import sys
import tempfile
from dataclasses import dataclass
from pathlib import Path

import numpy as np

# Each call is timed inside R, so that neither R's start nor the exchange of files counts.
PREAMBLE = """
suppressMessages(library(AdaSampling))
load_matrix <- function(file, n, p) matrix(
  readBin(file, "double", n * p), n, p, byrow = TRUE, dimnames = list(paste0("r", 1:n), paste0("c", 1:p)))
record <- function(file, repeats, call) {
  seconds <- numeric(repeats)
  for (i in 1:repeats) {
    start <- Sys.time()
    result <- tryCatch(suppressWarnings(call()), error = function(e) numeric(0))
    seconds[i] <- as.numeric(Sys.time() - start, units = "secs")
  }
  writeBin(c(median(seconds), as.numeric(result)), file)
}
"""


@dataclass
class Call:
    """R code that gives numbers. It may use ``X``, and ``Ps`` and ``Ns``, the row names by ``positive``."""

    code: str
    X: np.ndarray | None = None
    positive: np.ndarray | None = None
    repeats: int = 1


def vector(values) -> str:
    return f"c({', '.join(float(value).hex() for value in values)})"


def require_r() -> str:
    """Describe the installed R, or exit with a message if it lacks the package."""
    query = 'cat(R.version.string, "with AdaSampling", format(packageVersion("AdaSampling")), "on", '
    query += "basename(sessionInfo()$BLAS))"
    if shutil.which("Rscript"):
        found = subprocess.run(["Rscript", "-e", query], capture_output=True, text=True)
        if found.returncode == 0:
            return found.stdout
    sys.exit("This benchmark needs Rscript on the PATH with the R package AdaSampling, and found none.")


def run_in_r(calls: list[Call]) -> list[tuple[float, np.ndarray]]:
    """Return each call's median seconds and its numbers, which are empty if R stopped with an error."""
    with tempfile.TemporaryDirectory() as name:
        folder, lines = Path(name), [PREAMBLE]
        for number, call in enumerate(calls):
            if call.X is not None:
                np.column_stack([call.positive, call.X]).astype(float).tofile(folder / f"{number}.in")
                lines += [
                    f'X <- load_matrix("{number}.in", {len(call.X)}, {call.X.shape[1] + 1})',
                    "Ps <- rownames(X)[X[, 1] == 1]; Ns <- rownames(X)[X[, 1] == 0]",
                    "X <- X[, -1, drop = FALSE]",
                ]
            lines.append(f'record("{number}.out", {call.repeats}, function() {{ {call.code} }})')
        (folder / "calls.R").write_text("\n".join(lines))
        subprocess.run(["Rscript", "calls.R"], cwd=folder, check=True)
        outputs = [np.fromfile(folder / f"{number}.out") for number in range(len(calls))]
    return [(output[0], output[1:]) for output in outputs]
