"""``prioritize`` and ``prioritize_sets``."""

from collections.abc import Mapping
from typing import Any, Literal, Unpack

from adasampling._engine import DEFAULT_MAX_SAMPLES, spawn_seeds
from adasampling._messages import quote, warn
from adasampling._ranking.assembly import common_notes, remarks
from adasampling._ranking.method import Method
from adasampling._ranking.options import (
    N_ESTIMATORS,
    Duplicates,
    Folds,
    Options,
    RankingArguments,
    Sources,
)
from adasampling._ranking.plan import Plan, with_folds
from adasampling._ranking.result import Ranking
from adasampling._ranking.study import Study
from adasampling._ranking.table import read_rows
from adasampling._ranking.workflow import Sets, rank
from adasampling._runtime import one_call
from adasampling._types import (
    Aliases,
    Axis,
    ClassifierChoice,
    Data,
    Parameters,
    PerRow,
    Rows,
    Seed,
    Substrates,
)
from adasampling.errors import AdaSamplingError

MOST_SETS = 2000


@one_call
def prioritize(
    data: Data | None,
    positives: Rows,
    *,
    axis: Axis = "obs",
    layer: str | None = None,
    use_rep: str | None = None,
    evidence: Sources = (),
    negatives: Rows | None = None,
    candidates: Rows | None = None,
    sequences: PerRow | None = None,
    substrates: Substrates | None = None,
    groups: PerRow | None = None,
    background: Rows | None = None,
    privileged: Data | str | None = None,
    aliases: Aliases | None = None,
    duplicates: Duplicates = "error",
    classifier: ClassifierChoice | None = None,
    classifier_params: Parameters | None = None,
    n_estimators: int = N_ESTIMATORS,
    n_rounds: int | Literal["auto"] = "auto",
    sample_factor: float | None = None,
    max_samples: int | None = DEFAULT_MAX_SAMPLES,
    cv: Folds = 5,
    random_state: Seed = 0,
    n_jobs: int | None = None,
    progress: bool | None = None,
) -> Ranking:
    """Rank every row by its likeness to the known positives, and measure how far to trust the ranking.

    Parameters
    ----------
    data
        A DataFrame, array, sparse matrix or AnnData. Missing values get the column's median, and text,
        empty and constant columns are left out. With None, the rows are every id in the evidence.
    positives
        Ids, a boolean mask, or the name of a boolean column. Positions from 0 where rows have no names.
    axis, layer, use_rep
        ``axis="var"`` ranks the columns. For an AnnData, ``layer`` or ``use_rep`` (a key of ``obsm`` or
        ``varm``) replaces ``X``.
    evidence
        Networks, annotations, further tables or sources of your own: see ``adasampling.evidence``. For an
        AnnData, a string names a graph in ``obsp`` or ``varp``.
    negatives
        Rows that are known not to belong, given like ``positives``.
    candidates
        A short list, given like ``positives``. All rows are trained on, and the table lists these alone.
    sequences, substrates
        A column's name, or one window a row, from which a motif score is learnt; and the windows of known
        substrates that were not measured, which teach the motif too.
    groups
        A column's name, or one value a row. Positives of one group are held out together.
    background
        The rows against which held-out positives are compared, given like ``positives``. All are ranked.
    privileged
        Features for training only. They select ``spupil`` unless ``classifier`` is given.
    aliases
        A mapping from alias to id, a table with those two columns, or ``"hgnc"`` for human genes.
    duplicates
        For repeated ids: ``"error"``, ``"keep"``, or merge by ``"first"``, ``"mean"``, ``"median"``,
        ``"max"`` or ``"sum"``.
    classifier, classifier_params
        A name from ``available_classifiers()`` or an unfitted classifier. The default is ``"blend"``, or
        with ``evidence`` ``"stack"``.
    n_estimators, n_rounds
        Members of the ensemble (at most 15 in a fold of the validation), and adaptive rounds. ``"auto"``
        lets held-out positives decide.
    sample_factor, max_samples
        Unlabeled rows drawn for each positive (by default one, or what the classifier asks for), and the
        most rows in one sample.
    cv
        A number of folds, None or 0 for no validation, or a mapping from positive id to fold.
    random_state, n_jobs, progress
        The seed; the number of cores (all by default); whether to show a bar (by default, on a terminal).
    """
    options = Options(
        axis=axis, layer=layer, use_rep=use_rep, evidence=evidence, negatives=negatives,
        candidates=candidates, sequences=sequences, substrates=substrates, groups=groups,
        background=background, privileged=privileged, aliases=aliases, duplicates=duplicates,
        classifier=classifier, classifier_params=classifier_params, n_estimators=n_estimators,
        n_rounds=n_rounds, sample_factor=sample_factor, max_samples=max_samples, cv=cv,
        random_state=random_state, n_jobs=n_jobs, progress=progress,
    )  # fmt: skip
    return _rank_each(data, {None: positives}, options, Sets(alone=True))[None]


@one_call
def prioritize_sets(
    data: Data | None, sets: Mapping[Any, Rows], **options: Unpack[RankingArguments]
) -> dict[Any, Ranking]:
    """Rank one table for many sets of positives, preparing it once. The options are those of ``prioritize``.

    Each ranking equals what ``prioritize`` gives for that set, except that a column named by any set is a
    feature for none. A set that cannot be used is left out with a warning, unless all are, which is
    an error. For hundreds of sets, ``screen`` is far quicker.
    """
    check_sets(sets, MOST_SETS, "Use screen, which is made for thousands.")
    steps = Sets()
    rankings = _rank_each(data, sets, Options(**options), steps)
    for name, reason in steps.skipped.items():
        warn(f"Set {quote(name)} was left out: {reason}")
    return rankings


def _rank_each(
    data: Data | None, sets: Mapping[Any, Rows], options: Options, steps: Sets
) -> dict[Any, Ranking]:
    method = Method.of(options, "stack" if options.sources else "blend")
    methods, (fit_seed, fold_seed) = [method, method.baseline()], spawn_seeds(options.random_state, 2)
    table = read_rows(data, sets.values(), options)
    plans = steps.matched(table, sets)
    design, plans = steps.prepared(table, method, plans)

    def rank_one(plan: Plan) -> Ranking:
        return rank(table, Study(design, with_folds(table, [plan], fold_seed), methods, fit_seed), 0)

    rankings = steps.each(rank_one, plans)
    study = Study(design, list(plans.values()), methods, fit_seed)
    common, quiet = common_notes(table, study), remarks(table, study)
    for note in common:
        warn(note)
    for name, ranking in rankings.items():
        for note in (note for note in (*ranking.notes, *ranking.cautions) if note not in common + quiet):
            warn(note if name is None else f"Set {quote(name)}: {note}")
    return rankings


def check_sets(sets: object, limit: int, way_out: str) -> None:
    if not isinstance(sets, Mapping) or not sets:
        raise AdaSamplingError("sets must map at least one name to its positives, as read_gene_sets gives.")
    if len(sets) > limit:
        raise AdaSamplingError(f"There are {len(sets):,} sets, and the limit is {limit:,}. {way_out}")
