"""With direct wiring and perfect parts, the motors carry out the textbook's rule exactly."""

import numpy as np
import pytest
from sklearn.linear_model import Perceptron as ScikitPerceptron

import mark1
from mark1.sim.events.operator import Operator
from mark1.textbook import LinearMachine, OneVsRest, Perceptron

MOTOR_STEP_VOLTS = 0.5
PASSES = 3


def digits(*classes):
    patterns = mark1.read_patterns("digits").only(classes)[:160]
    return patterns, (patterns.cards.reshape(-1, 400) > 127).astype(float)


def wipers_after_each_exposure(patterns, **changes):
    machine = mark1.Machine(patterns.classes, "ideal", wiring="direct", shuffle=False, **changes)
    circuit = mark1.Circuit(machine)
    operator = Operator(circuit)
    for _ in range(PASSES):
        for card, k in zip(patterns.cards.reshape(-1, 400), patterns.class_of, strict=True):
            circuit.env.run(circuit.env.process(operator.expose(card, int(k))))
            yield machine.volts


def test_the_wipers_equal_a_plain_loop_and_scikit_learn_step_for_step():
    patterns, rows = digits(3, 8)
    targets = np.where(patterns.class_of == 1, 1, -1)
    theirs = ScikitPerceptron(fit_intercept=False, shuffle=False, tol=None, eta0=MOTOR_STEP_VOLTS)
    ours = Perceptron(rho=MOTOR_STEP_VOLTS, bias=False).begin(rows, targets)
    w, corrections = np.zeros(400), 0
    for exposure, volts in enumerate(wipers_after_each_exposure(patterns)):
        x, t = rows[exposure % len(rows)], targets[exposure % len(rows)]
        if t * (w @ x) <= 0:
            w = w + MOTOR_STEP_VOLTS * t * x
            corrections += 1
        theirs.partial_fit([x], [t], classes=[-1, 1])
        ours.advance(1)
        assert np.array_equal(volts[0], w)
        assert np.array_equal(volts, theirs.coef_)
        assert np.array_equal(volts, ours.weights)
    assert corrections > 10


@pytest.mark.parametrize("readout, classes", [("code", (3, 8)), ("one-vs-rest", (1, 3, 8, 9))])
@pytest.mark.parametrize("passes", [1, PASSES])
def test_a_whole_run_equals_scikit_learns(readout, classes, passes):
    patterns, rows = digits(*classes)
    machine = mark1.Machine(classes, "ideal", wiring="direct", shuffle=False, readout=readout)
    assert mark1.train(machine, patterns, passes=passes, engine="events").corrections
    theirs = ScikitPerceptron(
        fit_intercept=False, shuffle=False, tol=None, eta0=MOTOR_STEP_VOLTS, max_iter=passes
    )
    assert np.array_equal(machine.volts, theirs.fit(rows, patterns.class_of).coef_)


@pytest.mark.parametrize("readout, kind", [("winner", LinearMachine), ("one-vs-rest", OneVsRest)])
def test_the_other_readouts_are_the_textbooks_machines_for_many_classes(readout, kind):
    patterns, rows = digits(1, 3, 8, 9)
    learner = kind(rho=MOTOR_STEP_VOLTS, bias=False).begin(rows, patterns.class_of)
    for volts in wipers_after_each_exposure(patterns, readout=readout):
        assert np.array_equal(volts, learner.advance(1).weights)
    assert learner.corrections > 10
