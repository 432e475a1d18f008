"""The three tasks by which Nelissen (2022, section 5.3.2) ranks vector models."""

import warnings

import numpy as np
from sklearn.cluster import KMeans
from sklearn.ensemble import ExtraTreesClassifier
from sklearn.linear_model import SGDClassifier
from sklearn.metrics import v_measure_score
from sklearn.model_selection import KFold


def probe(vectors: np.ndarray, labels: list[str], folds: int) -> dict[str, float]:
    """How well `vectors` [n_items, dim] tell `labels` apart, in percent."""
    classes, truth = np.unique(labels, return_inverse=True)
    if len(classes) < 2:
        return {}
    scores = {}
    with warnings.catch_warnings(action="ignore"):  # about rare classes and convergence
        for name, model in (
            ("sgd_top3", SGDClassifier(random_state=0, max_iter=50)),
            ("trees_top3", ExtraTreesClassifier(random_state=0)),
        ):
            hits = 0
            splits = KFold(min(folds, len(truth)), shuffle=True, random_state=0)
            for train, test in splits.split(vectors):
                top = truth[train][None, :1]
                if len(set(truth[train])) > 1:
                    top = _top_three(model.fit(vectors[train], truth[train]), vectors[test])
                hits += (top == truth[test, None]).any(1).sum()
            scores[name] = hits / len(truth)
        found = KMeans(len(classes), n_init=3, random_state=0).fit_predict(vectors)
    scores["kmeans_v_measure"] = v_measure_score(truth, found)
    scores["mean"] = sum(scores.values()) / len(scores)
    return {name: round(100 * float(value), 2) for name, value in scores.items()}


def _top_three(model: SGDClassifier | ExtraTreesClassifier, vectors: np.ndarray) -> np.ndarray:
    """Each item's three likeliest classes: [n_items, at most 3]."""
    if len(model.classes_) <= 3:
        return model.classes_[None]
    rank = model.decision_function if isinstance(model, SGDClassifier) else model.predict_proba
    return model.classes_[np.argsort(-rank(vectors), axis=1)[:, :3]]
