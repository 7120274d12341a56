"""Four views of a row's class: the members', the neighbours', and a straight and a curved regression's."""

from dataclasses import dataclass
from typing import Any, Self

import numpy as np

from adasampling._engine import Engine, Member, out_of_bag_probabilities, spawn_seeds
from adasampling._model import member_records, members_from
from adasampling._registry.contract import Plugin
from adasampling._relabel.class_model.held_out import HeldOutScheme, Ridge
from adasampling._relabel.class_model.pooling import as_view, fit_pooling, pooled
from adasampling._relabel.class_model.profiles import Profiles
from adasampling._relabel.class_model.signal import classes_differ, predicts
from adasampling._relabel.geometry import Neighbours, group_means, squared_distances, whitening
from adasampling._relabel.noise_model.transitions import Noise, posterior
from adasampling._relabel.options import LabelOptions
from adasampling._relabel.reference.rows import Reference, sample_of_each
from adasampling._relabel.reference.space import Space
from adasampling._runtime import progress_bar
from adasampling._types import Record
from adasampling.numerics import rbf_kernel

_PASSES = 5
_LEAST_VOTE = 0.02
# Turns a regression on class indicators into about the log odds.
_REGRESSION_SCALE = 6
_LINEAR_PENALTY = 2
_MOST_LANDMARKS = 700
_MOST_ROWS_KEPT = 2000
_FEWEST_KEPT_OF_A_CLASS = 20
# For a new row, more members add much time and little to the other views.
_MEMBERS_KEPT = 2
# The members may see what the tests of the class means do not. Chance gives them far less than this.
_PLAIN_LIFT = 0.6


@dataclass(frozen=True)
class HeldOut:
    """What is known of the rows that were learnt from. No view of a row has seen its label."""

    neighbours: Neighbours
    claims: np.ndarray
    evidence: np.ndarray
    noise: Noise | None
    """None without signal."""


@dataclass(frozen=True)
class ClassModel:
    """Its fields, and those of its space and profiles, are keys of the saved format, and keep their names."""

    members: list[Member]
    space: Space
    points: np.ndarray
    """Some of the reference's rows, which the next three arrays describe."""
    codes: np.ndarray
    beliefs: np.ndarray
    reach: np.ndarray
    landmarks: np.ndarray
    linear: np.ndarray
    kernel: np.ndarray
    """The coefficients of the straight regression, and of the curved one on the landmarks."""
    view_weights: np.ndarray
    class_offsets: np.ndarray
    centres: np.ndarray
    whitening: np.ndarray
    has_signal: bool
    profiles: Profiles | None
    allows_for_studies: bool
    """False in a model of format 1 or 2, whose probabilities depend on its old novelty and must stay."""

    @classmethod
    def fit(cls, reference: Reference, plugin: Plugin, options: LabelOptions) -> tuple[Self, HeldOut]:
        """Start from the members' held-out votes. Each pass learns the other views from the last one's
        corrected labels, so that wrong labels stop vouching for each other.
        """
        points, codes, expression = reference.points, reference.codes, reference.expression
        members, votes = _ensemble(reference, plugin, options)
        views, beliefs = as_view(votes)[None], np.eye(votes.shape[1])[codes]
        signal = classes_differ(reference.unscaled_points, codes) or predicts(views[0], codes, _PLAIN_LIFT)
        neighbours = Neighbours.among(points)
        landmarks = points[sample_of_each(codes, _MOST_LANDMARKS, 2)]
        straight = Ridge(points, _LINEAR_PENALTY * np.eye(points.shape[1]))
        curved = Ridge(rbf_kernel(points, landmarks, 1), rbf_kernel(landmarks, landmarks, 1))

        def views_of(beliefs: np.ndarray) -> np.ndarray:
            nearby = neighbours.vote(beliefs)
            return _views(votes, nearby, straight.held_out(beliefs), curved.held_out(beliefs))

        pooling, noise = fit_pooling(views, codes)
        if signal:
            for number in range(_PASSES):
                beliefs = posterior(pooled(views, pooling), noise.label_chances(codes))
                views = views_of(beliefs)
                pooling, noise = fit_pooling(views, codes, pooling if number else None)
        else:
            views = views_of(beliefs)
            pooling = np.append(np.zeros(len(views)), np.log(beliefs.mean(axis=0)))

        kept = sample_of_each(codes, _MOST_ROWS_KEPT, _FEWEST_KEPT_OF_A_CLASS)
        among_kept = neighbours if len(kept) == len(codes) else Neighbours.among(points[kept])
        likeliest = np.unique(beliefs.argmax(axis=1), return_inverse=True)[1]
        model = cls(
            members=members[:_MEMBERS_KEPT],
            space=reference.space,
            points=points[kept],
            codes=codes[kept],
            beliefs=beliefs[kept],
            reach=among_kept.reach,
            landmarks=landmarks,
            linear=straight.coefficients(beliefs),
            kernel=curved.coefficients(beliefs),
            view_weights=pooling[: len(views)],
            class_offsets=pooling[len(views) :],
            centres=group_means(points, likeliest),
            whitening=whitening(points, likeliest),
            has_signal=signal,
            profiles=Profiles.fit(expression, codes, beliefs) if signal and expression is not None else None,
            allows_for_studies=True,
        )
        claims, evidence = curved.held_out(beliefs), pooled(views, pooling)
        return model, HeldOut(neighbours, claims, evidence, noise if signal else None)

    def surroundings(self, points: np.ndarray) -> tuple[Neighbours, np.ndarray]:
        """Return the neighbours of new rows, and each class's claim on them.

        A claim is the curved regression's value. Far from all rows, none is near 1.
        """
        claims = np.empty((len(points), self.kernel.shape[1]))
        # The exponential is several times as fast in single precision.
        for rows, squares in squared_distances(points, self.landmarks, "float32"):
            claims[rows] = np.exp(-np.abs(squares)) @ self.kernel[:-1]
        return Neighbours.among(self.points, points), claims + self.kernel[-1]

    def evidence(
        self, features: Any, points: np.ndarray, neighbours: Neighbours, claims: np.ndarray
    ) -> np.ndarray:
        """Return the probability of each class for new rows."""
        prepared = self.members[0].fitted.prepared(features)
        votes = np.mean([member.fitted.probabilities(prepared) for member in self.members], axis=0)
        straight = points @ self.linear[:-1] + self.linear[-1]
        views = _views(votes, neighbours.vote(self.beliefs), straight, claims)
        evidence = pooled(views, np.append(self.view_weights, self.class_offsets))
        # No error among so many rows does not show that there will never be one.
        return (len(self.points) * evidence + 1 / evidence.shape[1]) / (len(self.points) + 1)

    def to_record(self) -> Record:
        parts = {"space": vars(self.space), "profiles": self.profiles and vars(self.profiles)}
        return {**vars(self), **parts, "members": member_records(self.members)}

    @classmethod
    def from_record(cls, saved: Record) -> Self:
        parts: Record = {
            "members": members_from(saved["members"]),
            "space": Space(**saved["space"]),
            "profiles": Profiles(**saved["profiles"]) if saved.get("profiles") else None,
            "allows_for_studies": saved.get("allows_for_studies", False),
        }
        return cls(**saved | parts)


def _ensemble(reference: Reference, plugin: Plugin, options: LabelOptions) -> tuple[list[Member], np.ndarray]:
    """Return the members, and each row's votes from those that left it out."""
    n_rounds, n_members, n_jobs = options["n_rounds"], options["n_estimators"], options["n_jobs"]
    round_seed, member_seed = spawn_seeds(options["random_state"], 2)
    with progress_bar(options["progress"], n_rounds + n_members, "fit") as bar:
        _, members = Engine(plugin, reference.features, n_jobs=n_jobs, bar=bar).run(
            HeldOutScheme(reference.codes, options["max_samples"]),
            spawn_seeds(round_seed, n_rounds),
            spawn_seeds(member_seed, n_members),
        )
        return members, out_of_bag_probabilities(members, reference.features, n_jobs=n_jobs)


def _views(votes: np.ndarray, nearby: np.ndarray, straight: np.ndarray, curved: np.ndarray) -> np.ndarray:
    regressions = _REGRESSION_SCALE * straight, _REGRESSION_SCALE * curved
    return np.array([as_view(votes), np.log(nearby + _LEAST_VOTE), *regressions])
