"""The classifiers of a first course, on rows of real numbers. All learn a pattern at a time.

>>> from mark1.textbook import Perceptron, ready_set
>>> rows, labels = ready_set("clouds")
>>> Perceptron().fit(rows, labels).score(rows, labels)
1.0
"""

from mark1.textbook.classifier import AMBIGUOUS, REJECTED, Classifier, Step
from mark1.textbook.linear import Linear, MinimumDistance, WidrowHoff
from mark1.textbook.margins import novikoff_bound, widest_boundary
from mark1.textbook.neighbours import NearestNeighbours
from mark1.textbook.online import (
    LinearMachine,
    OneVsOne,
    OneVsRest,
    OnlineWidrowHoff,
    Perceptron,
)
from mark1.textbook.sets import READY_SETS, ready_set
from mark1.textbook.units import RandomUnits

METHODS: dict[str, type[Classifier]] = {
    "neighbours": NearestNeighbours,
    "minimum-distance": MinimumDistance,
    "widrow-hoff": WidrowHoff,
    "widrow-hoff-online": OnlineWidrowHoff,
    "perceptron": Perceptron,
    "linear-machine": LinearMachine,
    "one-vs-rest": OneVsRest,
    "one-vs-one": OneVsOne,
}

__all__ = [
    "AMBIGUOUS",
    "METHODS",
    "READY_SETS",
    "REJECTED",
    "Classifier",
    "Linear",
    "LinearMachine",
    "MinimumDistance",
    "NearestNeighbours",
    "OneVsOne",
    "OneVsRest",
    "OnlineWidrowHoff",
    "Perceptron",
    "RandomUnits",
    "Step",
    "WidrowHoff",
    "novikoff_bound",
    "ready_set",
    "widest_boundary",
]
