"""Time `read_table` on a large TSV file and a workbook, as ratios to pandas on the same files.

Run: python benchmarks/reading.py [--rows 20000]
"""

import argparse
import subprocess
import sys
import tempfile
from pathlib import Path

import numpy as np
import pandas as pd

import adasampling as ada

MEASURE = """
import resource, sys, time
import pandas as pd
from adasampling import read_table
path, start = sys.argv[1], time.process_time()
{call}
print(time.process_time() - start, resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1000)
"""
PANDAS = {
    ".tsv": "pd.read_table(path, index_col=0)",
    ".xlsx": "pd.read_excel(path, index_col=0, engine='calamine')",
}


def measured(call: str, path: Path) -> list[float]:
    """Return the CPU seconds and peak megabytes of a call in a fresh process."""
    printed = subprocess.check_output([sys.executable, "-c", MEASURE.format(call=call), path], text=True)
    return [float(number) for number in printed.split()]


def write_inputs(folder: Path, n_rows: int) -> list[Path]:
    values = np.random.default_rng(0).normal(size=(500, 2000)).round(3)
    lines = ["\t".join(map(str, row)) for row in values.tolist()]
    with (folder / "large.tsv").open("w") as file:
        file.write("\t".join(["gene", *(f"c{number}" for number in range(2000))]) + "\n")
        file.writelines(f"G{number}\t{lines[number % 500]}\n" for number in range(n_rows))
    sheet = pd.DataFrame(values.reshape(-1, 50)[: n_rows // 4]).add_prefix("c").add_prefix("G", axis=0)
    ada.write_table(sheet, folder / "sheet.xlsx")
    return [folder / "large.tsv", folder / "sheet.xlsx"]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rows", type=int, default=20_000)
    with tempfile.TemporaryDirectory() as folder:
        print("file\tMB\tCPU s\tpeak MB\tpandas CPU s\tpandas peak MB\ttime ratio")
        for path in write_inputs(Path(folder), parser.parse_args().rows):
            ours, theirs = measured("read_table(path)", path), measured(PANDAS[path.suffix], path)
            figures = [path.stat().st_size / 1e6, *ours, *theirs, ours[0] / theirs[0]]
            print(path.name, *(f"{figure:.2f}" for figure in figures), sep="\t")


if __name__ == "__main__":
    main()
