"""What does learning from the whole phenome gain, and is its verdict honest?

    python benchmarks/pretraining.py --bio FOLDER [--save-weights] [SECTION ...]

FOLDER is that of phenome.py. A model is pretrained on the phenotypes and evidence of 2019, on the kinds of
source that we ship. Its weights are learnt from the genes that other terms had gained by 2025: none shares
over half of its genes with a tested term. --save-weights writes them for tools/build_pretrained.py.
"""

import argparse
import warnings
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path

import numpy as np
import pandas as pd
import phenome
import trust
from tables import report

import adasampling as ada

SHIPPED_AS = {
    "string_v11": "STRING",
    "biogrid": "IntAct",
    "go": "GO",
    "reactome": "Reactome",
    "interpro": "Pfam",
}


@dataclass
class Study:
    tested: dict[str, phenome.Data]
    old: dict[str, set]
    new: dict[str, set]

    @property
    def data(self) -> phenome.Data:
        return self.tested["terms used for tuning"]

    @cached_property
    def evidence(self) -> list:
        sources = self.data.evidence(tuple(SHIPPED_AS))
        for source in sources:
            source.name = SHIPPED_AS[source.name]
        return [*sources, *ada.evidence.human()[len(sources) :]]

    @cached_property
    def later(self) -> dict[str, set]:
        tested = [set(known) for data in self.tested.values() for known in data.known.values()]
        return {
            term: self.new[term]
            for term, own in self.old.items()
            if term in self.new and all(2 * len(own & other) <= min(len(own), len(other)) for other in tested)
        }

    @cached_property
    def model(self) -> ada.Pretrained:
        return ada.pretrain(self.data.table, self.old, evidence=self.evidence, later=self.later)

    def rank(self, sets: dict, **options: object) -> dict:
        arguments = {"evidence": self.evidence, "pretrained": self.model} | options
        return ada.prioritize_sets(self.data.table, sets, **arguments)

    def judged(self, data: phenome.Data, sets: dict | None = None, **options: object) -> dict[str, str]:
        rankings = self.rank(sets or data.known, cv=None, **options)
        return data.judged({term: found.table["score"][data.table.index] for term, found in rankings.items()})


def by_time(study: Study) -> None:
    counts = pd.Series([gene for own in study.old.values() for gene in own]).value_counts()
    counts = counts.reindex(study.data.table.index, fill_value=0)
    for label, data in study.tested.items():
        rng = np.random.default_rng(0)
        ten = {term: rng.choice(known, 10, replace=False) for term, known in data.known.items()}
        rows = {
            "with own phenotypes": study.judged(data, other_sets=True),
            "without": study.judged(data),
            "with, from ten known genes": study.judged(data, ten, other_sets=True),
            "without, from ten known genes": study.judged(data, ten),
            "a gene's number of phenotypes": data.judged(dict.fromkeys(data.known, counts)),
            "random walk with restart on STRING": data.judged(phenome.random_walks(data)),
        }
        report(f"One list at a time, {label}: AUROC / share in the top 100", "method", rows)


def other_ways(study: Study) -> None:
    data, model = (
        study.tested["other terms"],
        ada.pretrain(study.data.table, study.old, evidence=study.evidence),
    )
    rows = {
        "not pretrained": study.judged(data, pretrained=None),
        "weighed for the list, by classifier='stack'": study.judged(data, classifier="stack"),
        "pretrained without later": study.judged(data, pretrained=model),
        "the same, with own phenotypes": study.judged(data, pretrained=model, other_sets=True),
    }
    # The weights saw other terms, but some of the same genes. Here they see none that are judged.
    half = set(data.table.index[::2])
    later = {term: (own - half) | study.old[term] for term, own in study.later.items()}
    blind = ada.pretrain(data.table, study.old, evidence=study.evidence, later=later)
    of_half = replace(data, added={term: [*half.intersection(own)] for term, own in data.added.items()})
    rows["half of the added genes"] = study.judged(of_half)
    rows["the same, by weights that saw none of them"] = study.judged(of_half, pretrained=blind)
    report("Other terms: AUROC / share in the top 100", "method", rows)


def verdicts(study: Study) -> None:
    data, rng = study.tested["other terms"], np.random.default_rng(0)
    trust.judge_forecasts(data, rankings := study.rank(data.known))
    ill = data.table.index[data.in_any_phenotype]
    drawn = {draw: rng.choice(ill, (10, 20, 50, 100)[draw % 4], replace=False) for draw in range(200)}
    found = ada.screen(data.table, drawn, evidence=study.evidence, pretrained=study.model).validation
    rows = {
        "random disease genes": {"signal claimed": f"{found['has_signal'].sum()} of {len(found)}"},
        "the same, if chance were the rival": {
            "signal claimed": f"{(found['auroc_low'] > 0.5).sum()} of {len(found)}"
        },
        "real phenotypes": {
            "signal claimed": f"{sum(r.has_signal for r in rankings.values())} of {len(rankings)}"
        },
    }
    report("Claims of signal", "lists", rows)


def other_lists(_: Study) -> None:
    """On the bundled data. The source that a list came from is shuffled, so that it tells nothing."""
    from adasampling._genes.defaults import filled, human_rows

    table, rng, rows = filled(human_rows()), np.random.default_rng(1), {}
    for name, file in (("Pfam", "pfam.gmt.gz"), ("Reactome", "reactome.gmt.gz")):
        terms = ada.read_gene_sets(ada.datasets.path(file), descriptions=True)
        fitting = [term for term, genes in terms.items() if 20 <= len(genes) <= 150]
        sets = {term: terms[term] for term in rng.choice(fitting, 15, replace=False).tolist()}
        other = dict(zip(table.index, rng.permutation(table.index), strict=True))
        blind = ada.evidence.Annotations(
            {term: [other[gene] for gene in own] for term, own in terms.items()}, name=name
        )
        sources = [blind if source.name == name else source for source in ada.evidence.human()]
        calls = {
            "pretrained": {"evidence": sources, "pretrained": ada.datasets.pretrained()},
            "not pretrained, without mouse and position": {
                "evidence": [s for s in sources[:5] if s is not blind]
            },
        }
        for label, options in calls.items():
            aurocs = [
                r.validation["auroc"].iloc[0] for r in ada.prioritize_sets(table, sets, **options).values()
            ]
            rows.setdefault(label, {})[f"15 of {name}"] = f"{np.mean(aurocs):.3f}"
    report("Lists that are no phenotype: held-out AUROC", "method", rows)


def load(bio: Path) -> Study:
    names = {"terms used for tuning": "tasks", "other terms": "others"}
    tested = {label: phenome.load(argparse.Namespace(bio=bio, terms=terms)) for label, terms in names.items()}
    old, new = phenome.phenotypes(bio, set(next(iter(tested.values())).table.index))
    return Study(
        tested, {term: own for term, own in old.items() if own}, {t: own for t, own in new.items() if own}
    )


def main() -> None:
    sections = {part.__name__: part for part in (by_time, other_ways, verdicts, other_lists)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sections", nargs="*", help=f"any of {', '.join(sections)}; all by default")
    parser.add_argument("--bio", type=Path, metavar="FOLDER", required=True)
    parser.add_argument("--save-weights", action="store_true")
    options = parser.parse_args()
    warnings.simplefilter("ignore", ada.AdaSamplingWarning)
    study = load(options.bio)
    if options.save_weights:
        study.model.weights.round(3).rename("weight").to_csv(
            ada.datasets.path("hp.obo.gz").with_name("weights.tsv"), sep="\t"
        )
    for name in options.sections or sections:
        sections[name](study)


if __name__ == "__main__":
    main()
