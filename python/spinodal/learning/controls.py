"""Tasks without any signal, on which a sound training scores 50%, and a trivial baseline."""

import numpy as np
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import PolynomialFeatures, StandardScaler

from spinodal.learning.examples import Examples, Split
from spinodal.learning.scores import Score, score


def shuffled_labels(examples: Examples, random: np.random.Generator) -> Examples:
    """Deal the labels anew among the evolved events. Samples of one surface keep a common one."""
    _, first, event = np.unique(
        examples.table[["state", "label"]], return_index=True, return_inverse=True
    )
    return examples.relabelled(random.permutation(examples.table["label"][first])[event])


def same_class(examples: Examples, random: np.random.Generator) -> Examples:
    """Set the first class against itself, on two halves of its initial states."""
    own = examples[examples.is_first]
    states, state = np.unique(own.states, return_inverse=True)
    return own.relabelled(random.permutation(len(states))[state] % 2)


CONTROLS = {"shuffled labels": shuffled_labels, "one class against itself": same_class}


def multiplicity_baseline(sets: Split) -> Score:
    """Score a logistic regression on the number of particles in the input, and its square."""
    regression = make_pipeline(
        StandardScaler(), PolynomialFeatures(2), LogisticRegression(class_weight="balanced")
    )
    regression.fit(sets.training.table["multiplicity"][:, None], sets.training.is_first)
    odds = regression.decision_function(sets.test.table["multiplicity"][:, None])
    return score(odds, sets.test.is_first, sets.test.states)
