"""Rebuild data/human/pretrained.h5 from the bundled files.

The weights, in weights.tsv beside it, are those that benchmarks/pretraining.py --save-weights learnt by time.
"""

import pandas as pd

import adasampling as ada
from adasampling._genes.defaults import filled, human_rows
from adasampling._ids import hpo


def main() -> None:
    file = ada.datasets.path("weights.tsv")
    weights = pd.read_table(file, dtype={"column": str}, keep_default_na=False)
    model = ada.pretrain(
        filled(human_rows()),
        ada.datasets.phenotypes(),
        evidence=ada.evidence.human(),
        weights=weights.set_index(["part", "source", "column"])["weight"],
        words=("phenotype", "disease gene", "cause"),
        release=hpo.RELEASE,
    )
    model.save(file.with_name("pretrained.h5"))
    print(model)


if __name__ == "__main__":
    main()
