"""How a run was done, in words. Every option that was given gets a sentence, so none can be left out."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from adasampling._engine import DEFAULT_MAX_SAMPLES
from adasampling._messages import counted
from adasampling._pretrained import Pretrained
from adasampling._ranking.copies import copies_sentence
from adasampling._ranking.run import Record, Run

# ``_report/methods.py`` words these from a result's settings, beside their figures.
_WORDED_ELSEWHERE = ("evidence", "n_estimators", "n_rounds", "random_state", "cv", "groups")
_WITHOUT_BEARING = ("n_jobs", "progress")


@dataclass(frozen=True)
class Account:
    """What a report needs of a run besides its result's tables. It is small, so a pickle keeps it."""

    noun: str = "row"
    set_noun: str = "set"
    known: str = ""
    procedure: str = ""
    division: tuple[str, str, str] | None = None
    member: str = ""
    """What a pretrained model calls a member of any of its sets."""
    record: Record | None = None


def account_of(run: Run) -> Account:
    options, recipe = run.options, run.recipe
    noun = "site" if options["sequences"] is not None else "gene" if run.rows.uses_hgnc else "row"
    noun = recipe.noun or noun
    usual = _usual_sentences(run, noun)
    sentences = {}
    for name, value in options.items():
        if value is not None and name not in (*_WORDED_ELSEWHERE, *_WITHOUT_BEARING):
            sentences[name] = usual[name](value)
    if options["max_samples"] is None:
        sentences["max_samples"] = "The size of a sample was not limited."
    if n_filled := int(run.columns.table.survey.n_filled.sum()):
        sentences["gaps"] = f"We filled {counted(n_filled, 'missing value')} with the column's median."
    if any(run.sets[name].has_copies for name in run.outcomes):
        sentences["copies"] = copies_sentence(noun)
    if run.screening and run.screening.eligible:
        sentences["eligible"] = f"Some {recipe.set_noun}s were scored only on the {noun}s that could belong."
    if run.learner.shared:
        sentences["shared"] = "The weights of the sources were learnt from all sets together."
    if run.screening:
        sentences["sizes"] = f"A {recipe.set_noun} needed {run.screening.sizes} known {noun}s."
    if run.skipped:
        sentences["skipped"] = f"We left out {counted(len(run.skipped), recipe.set_noun)} as unusable."
    releases = [f"{source.name} {source.release}" for source in run.columns.sources if source.release]
    if releases := [*releases, *filter(None, [recipe.settings.get("releases")])]:
        sentences["releases"] = f"Data releases: {'; '.join(releases)}."
    member = options["pretrained"]._words[1] if options["pretrained"] else ""
    procedure = " ".join(filter(None, {**sentences, **recipe.methods}.values()))
    return Account(noun, recipe.set_noun, recipe.known, procedure, recipe.division, member, recipe.record)


def _usual_sentences(run: Run, noun: str) -> dict[str, Callable[[Any], str]]:
    def count(role: str, what: str = noun) -> str:
        return counted(len(getattr(run.roles, role)), what)

    def repeats(rule: str) -> str:
        if run.rows.merged_into is not None:
            return f"Rows with the same id were merged by “{rule}”."
        return "" if run.rows.ids.is_unique else "Rows with the same id were each ranked."

    n_alike = sum(run.columns.is_like_the_collection(run.sets[name].rows) for name in run.outcomes)
    for_some = "" if n_alike == len(run.outcomes) else f" for {counted(n_alike, 'set')} of its own kind"

    def pretrained(model: Pretrained) -> str:
        weights = f", and its weights were used{for_some}" * bool(run.learner.fixed and n_alike)
        sets = counted(len(model.sets), model._words[0])
        return f"A model was pretrained on {sets}{weights}." * bool(model.sources)

    def own_sets(are_asked_for: bool) -> str:
        if not (are_asked_for and n_alike and run.columns.own_sets):
            return ""
        sets = run.columns.own_sets.name
        return f"A {noun}'s own {sets} counted in the ranking{for_some}, but not in the validation."

    return {
        "axis": lambda axis: f"The {noun}s were the columns of the data." * (axis == "var"),
        "layer": lambda key: f"The values were those of the layer “{key}”.",
        "use_rep": lambda key: f"The values were those of “{key}”.",
        "pretrained": pretrained,
        "other_sets": own_sets,
        "weights": lambda _: f"The known {noun}s counted by given weights.",
        "negatives": lambda _: f"The learner was also given {count('negatives', 'known negative')}.",
        "candidates": lambda _: (
            f"We learnt from all {noun}s, but listed only {count('candidates', 'candidate')}."
        ),
        "background": lambda _: f"The background was {count('background')}, any known ones included.",
        "sequences": lambda _: "The motif was learnt from the sequence windows of the known ones.",
        "substrates": lambda _: "Windows of known substrates from outside the table taught it too.",
        "privileged": lambda _: "Privileged features were used in training, and not in scoring.",
        "aliases": lambda _: (
            "Ids were matched through " + ("HGNC's names." if run.rows.uses_hgnc else "a table of aliases.")
        ),
        "duplicates": repeats,
        "classifier": lambda given: f"The classifier was {given!r}." * hasattr(given, "get_params"),
        "classifier_params": lambda given: f"The classifier had the parameters {dict(given)}." * bool(given),
        "sample_factor": lambda factor: (
            f"Samples drew up to {factor:g} unlabeled {noun}s for each known one."
        ),
        "max_samples": lambda most: (
            f"A sample held at most {most:,} {noun}s." * (most != DEFAULT_MAX_SAMPLES)
        ),
    }
