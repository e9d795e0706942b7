import math

import numpy as np
import pytest
from scipy.optimize import linprog
from sklearn.svm import SVC

from mark1.textbook import (
    LinearMachine,
    OneVsOne,
    OneVsRest,
    Perceptron,
    novikoff_bound,
    ready_set,
    widest_boundary,
)
from mark1.textbook.margins import half_spaces


@pytest.mark.parametrize("dimensions", [2, 3])
@pytest.mark.parametrize("name", ["clouds", "either-side", "misleading-centroids"])
def test_the_widest_boundary_is_the_support_vector_machines(name, dimensions):
    rows, labels = ready_set(name, dimensions)
    theirs = SVC(kernel="linear", C=1e6, tol=1e-9).fit(rows, labels)
    length = np.linalg.norm(theirs.coef_)
    weights, margin = widest_boundary(rows, labels)
    assert margin == pytest.approx(1 / length, rel=1e-4)
    assert weights == pytest.approx(np.append(theirs.coef_, theirs.intercept_) / length, abs=1e-4)


def test_the_widest_boundary_through_the_origin():
    weights, margin = widest_boundary([[2, 0], [0, 2]], [0, 1], bias=False)
    assert [*weights, margin] == pytest.approx([-math.sqrt(0.5), math.sqrt(0.5), math.sqrt(2)])


def test_what_is_separable_is_what_has_a_margin():
    chance, verdicts = np.random.default_rng(0), []
    for bias in [True, False] * 60:
        rows, labels = chance.normal(size=(8, 3)), np.arange(8) % 2
        signed = np.column_stack([rows, np.full(8, bias)]) * (2 * labels - 1)[:, None]
        verdicts.append(linprog(np.zeros(4), -signed, -np.ones(8), bounds=(None, None)).success)
        assert (widest_boundary(rows, labels, bias) is not None) == verdicts[-1]
        assert (
            math.isfinite(novikoff_bound(Perceptron(bias=bias).begin(rows, labels))) == verdicts[-1]
        )
    assert 20 < sum(verdicts) < 100


def test_novikoffs_bound_is_met_exactly_by_unit_vectors():
    learner = Perceptron(bias=False).fit(np.eye(12), np.arange(12) % 2)
    assert learner.corrections == 12
    assert novikoff_bound(learner) == pytest.approx(12)


@pytest.mark.parametrize("kind", [Perceptron, LinearMachine, OneVsRest, OneVsOne])
def test_corrections_keep_within_the_bound_from_any_start(kind):
    chance = np.random.default_rng(1)
    for seed in range(25):
        rows, labels = ready_set("either-side" if kind is Perceptron else "triangle", seed=seed)
        start = chance.normal(0, 3 * (seed % 5), (1 if kind is Perceptron else 3, 3))
        learner = kind(start=start, rho=chance.uniform(0.02, 2), order_seed=seed).fit(rows, labels)
        assert learner.stopped == "learned"
        assert learner.corrections <= novikoff_bound(learner) < math.inf
        assert (half_spaces(learner).normals @ learner.weights.ravel() > 0).all()


def test_a_pattern_at_the_origin_needs_a_bias():
    assert novikoff_bound(Perceptron(bias=False).begin([[0], [1]], [0, 1])) == math.inf


def test_different_starts_end_at_different_boundaries_and_none_is_the_widest():
    rows, labels = ready_set("clouds")
    starts = np.random.default_rng(2).normal(size=(10, 3))
    margins = [abs(Perceptron(start=w).fit(rows, labels).distances(rows)).min() for w in starts]
    assert len(set(margins)) == 10
    assert max(margins) < widest_boundary(rows, labels).margin
