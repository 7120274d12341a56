"""The paragraph of methods, for a paper. It says only what the result records."""

from collections.abc import Iterable, Mapping
from numbers import Integral
from typing import Any

import pandas as pd

from adasampling import __version__
from adasampling._messages import counted, first_few
from adasampling._ranking import Ranking, Screen
from adasampling._ranking.methods import Account
from adasampling._ranking.validation import LEAST_STUDIED

_TOOL = f"adasampling {__version__}"
_SAME_FOR_ONE_PARAGRAPH = ("n_rows", "inputs", "classifier", "n_estimators", "random_state", "cv", "groups")


def of_rankings(names: list[Any], rankings: list[Ranking]) -> str:
    """Rankings that were made in different ways each get their own sentences."""
    alike: dict[tuple[Any, ...], list[tuple[Any, Ranking]]] = {}
    for name, ranking in zip(names, rankings, strict=True):
        key = ranking._account, *map(ranking.settings.get, _SAME_FOR_ONE_PARAGRAPH)
        alike.setdefault(key, []).append((name, ranking))
    return " ".join(
        f"For {first_few(name for name, _ in group)}: " * (len(alike) > 1)
        + _of_alike([each for _, each in group])
        for group in alike.values()
    )


def _of_alike(rankings: list[Ranking]) -> str:
    first = rankings[0]
    settings, account, noun = first.settings, first._account, first._account.noun
    if len(rankings) > 1:
        known = f"each of {len(rankings):,} sets of known {noun}s"
        rounds = sorted({ranking.settings["n_rounds"] for ranking in rankings})
        settings = settings | {"n_rounds": rounds[0] if len(rounds) == 1 else " or ".join(map(str, rounds))}
        settings["n_folds"] = _span(ranking.settings["n_folds"] for ranking in rankings)
        aurocs = [ranking.validation["auroc"].iloc[0] for ranking in rankings if len(ranking.validation)]
        outcome = _of_many(pd.Series(aurocs, dtype=float), sum(each.has_signal for each in rankings), "set")
    else:
        known, outcome = (
            account.known or counted(settings["n_positives"], f"known {noun}"),
            _of_one(first, noun),
        )
    opening = f"We ranked {counted(settings['n_rows'], noun)} by their likeness to {known}"
    return _paragraph(opening, account, settings, outcome)


def of_screen(screen: Screen, account: Account) -> str:
    rows, sets = counted(len(screen.scores), account.noun), counted(len(screen), account.set_noun)
    aurocs, n_good = screen.validation["auroc"].dropna(), screen.validation["has_signal"].sum()
    n_folds = _span(len(screen._run.sets[name].tested_folds) for name in screen._run.outcomes)
    outcome = _of_many(aurocs, n_good, account.set_noun)
    return _paragraph(
        f"We scored {rows} for each of {sets}", account, screen.settings | {"n_folds": n_folds}, outcome
    )


def _span(n_folds: Iterable[int]) -> str:
    """A small set has fewer folds than were asked for."""
    counts = sorted(set(n_folds) - {0})
    return "- to ".join(map(str, counts[:1] + counts[1:][-1:]))


def _paragraph(opening: str, account: Account, settings: Mapping[str, Any], outcome: str) -> str:
    noun, sentences = account.noun, [f"{opening}, by positive-unlabeled learning with {_TOOL}."]
    sentences += [f"The evidence was {settings['inputs']}.", *filter(None, [account.procedure])]
    sentences.append(f"We used {_ensemble(settings)}.")
    if not outcome:
        return " ".join([*sentences, "The result was not cross-validated."])
    folds = f"{settings['n_folds']}-fold cross-validation"
    folds += " on given folds" * (not isinstance(settings["cv"], int))
    grouped = f", with related {noun}s held out together" * ("groups" in settings)
    sentences.append(
        f"In {folds}{grouped}, known {noun}s were held out among the unlabeled ones, and every step that "
        "learns from labels was repeated without them."
    )
    return " ".join([*sentences, outcome])


def _ensemble(settings: Mapping[Any, Any]) -> str:
    rounds = settings.get("n_rounds", 0)
    sampling = f"{rounds} adaptive sampling round{'s' * (rounds != 1)}" if rounds else "no adaptive rounds"
    seed = f", seed {settings['random_state']}" if isinstance(settings.get("random_state"), Integral) else ""
    members = counted(settings["n_estimators"], "member")
    if settings.get("pretrained_weights"):
        return f"the pretrained weights in the classifier “{settings['classifier']}” ({sampling}{seed})"
    return f"the classifier “{settings['classifier']}” ({members}, {sampling}{seed})"


def _of_one(ranking: Ranking, noun: str) -> str:
    if ranking.validation.empty:
        return ""
    used, controls = ranking.validation.iloc[0], ranking.validation["auroc"].iloc[1:]
    third = controls.pop(LEAST_STUDIED) if LEAST_STUDIED in controls else None
    against = " and ".join(f"{auroc:.3f} for “{name}”" for name, auroc in controls.items())
    return (
        f"They were ranked among {ranking.settings['n_compared']:,} unlabeled {noun}s with an AUROC of "
        f"{used.auroc:.3f} (95% interval {used.auroc_low:.3f} to {used.auroc_high:.3f}) and a median rank of "
        f"{used.median_rank:,.0f}. "
        + ("" if third is None else f"The third with the fewest links and terms reached {third:.3f}. ")
        + f"The AUROC of the controls was {against}." * bool(against)
    ).strip()


def _of_many(aurocs: pd.Series, n_good: int, set_noun: str) -> str:
    if aurocs.empty:
        return ""
    return (
        f"The median AUROC of {counted(len(aurocs), f'validated {set_noun}')} was {aurocs.median():.3f}, "
        f"and for {n_good:,} its 95% interval lay above 0.5, without correction for multiple testing."
    )
