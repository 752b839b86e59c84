"""Pastes and files as people have them, in files/. Their values are invented."""

from functools import cache
from pathlib import Path

import pytest
from claim_support import Audited

FILES = Path(__file__).parent / "files"
L, S = {"pred": "p"}, {"score": "s"}
AUDITS = {
    "labels": ("labels01", L),
    "labels, 0 positive": ("labels01", L | {"positive": "0"}),
    "labels 1 and 2": ("labels12", L | {"positive": "1"}),
    "labels in words": ("labels_words", L),
    "prevalence": ("labels01", L | {"prevalence": 0.1}),
    "scores": ("scores", S),
    "tied": ("tied", S),
    "a score of 0": ("scores_zero", S),
    "small scores": ("scores_small", S),
    "three": ("three", {"proba": "p_"}),
    "slow methods": ("scores", S | {"bootstrap": 2000, "smooth": True}),
    "folds": ("scores", S | {"fold": "fold"}),
    "one": ("one", {"score": "p"}),
    "by sex": ("one", {"score": "p", "by": "sex", "baseline": "sex=M"}),
    "two": ("two", {"score": ["Prob_Random_Forest", "Prob_Logistic"]}),
    "tags": ("tags", L),
    "tags without O": ("tags", L | {"background": "O"}),
    "logits": ("large_logits", {"score": "p"}),
}


@cache
def audit(name):
    data, options = AUDITS[name]
    # R is not the point of a cause, and its 2,000 resamples take long.
    with_r = name in ("labels", "scores", "tied", "folds")
    return Audited(FILES / f"{data}.csv", with_r=with_r, truth="y", **options)


def statuses(file, name):
    return [claim.status for claim in audit(name).judge(FILES / file)]


@pytest.mark.parametrize(
    ("file", "name", "matches", "ignored"),
    [
        ("frame_right.txt", "labels", 2, 0),
        ("frame_right.csv", "labels", 2, 0),
        ("tibble_right.txt", "labels 1 and 2", 2, 0),
        ("tibble_words.txt", "labels in words", 2, 0),
        ("tied.txt", "tied", 1, 0),
        ("trainer.json", "scores", 2, 3),
        ("wandb.json", "scores", 2, 2),
        ("mlflow.json", "scores", 6, 0),
        ("metadata.json", "labels", 1, 1),
        ("title.txt", "labels", 1, 0),
        ("tensor.txt", "labels", 1, 0),
        ("keras.txt", "labels", 2, 0),
        ("names.json", "labels", 4, 0),
        ("card.md", "scores", 3, 1),
        ("journal.txt", "scores", 6, 0),
        ("fraction.txt", "scores", 3, 0),
        ("saved_by_excel.csv", "scores", 2, 1),
        ("md_matrix.md", "labels", 4, 0),
        ("normalised.txt", "labels", 4, 0),
        ("one_model.csv", "labels", 2, 0),
        ("target_names.txt", "labels", 18, 0),
        ("stated_threshold.txt", "scores", 2, 0),
        ("proc_coords.txt", "scores", 2, 0),
        ("proc_boot.txt", "slow methods", 2, 0),
        ("proc_smooth.txt", "slow methods", 4, 0),
        ("cross_validate.json", "folds", 4, 1),
        ("mlr3.txt", "one", 4, 0),
        ("series.txt", "one", 1, 0),
        ("as_data_frame.txt", "one", 4, 0),
        ("epi_tests.txt", "one", 13, 0),
        ("split.json", "one", 2, 0),
        ("net_benefit.csv", "one", 3, 0),
        ("fairness.json", "by sex", 3, 0),
        ("model_names.csv", "two", 4, 0),
        ("without_o.txt", "tags without O", 2, 0),
    ],
)
def test_right_numbers_pass(file, name, matches, ignored):
    assert sorted(statuses(file, name)) == ["ignored"] * ignored + ["match"] * matches


@pytest.mark.parametrize(
    ("file", "name", "expected"),
    [
        ("frame_wrong.txt", "labels", ["mismatch", "match"]),
        ("frame_wrong.csv", "labels", ["mismatch", "match"]),
        ("tibble_wrong.txt", "labels, 0 positive", ["mismatch"]),
        # pROC's controls are class 1, with the higher scores: that much is true of these rows.
        ("proc_other_rows.txt", "scores", ["mismatch", "mismatch", "match", "match"]),
    ],
)
def test_wrong_numbers_fail(file, name, expected):
    assert statuses(file, name) == expected


@pytest.mark.parametrize(
    ("file", "name", "cause", "detail"),
    [
        ("at_youden.txt", "scores", "other_threshold", "Youden's threshold, 0.44323"),
        ("youden_sklearn.txt", "scores", "observed_threshold", ""),
        ("fold_mean.txt", "scores", "fold_mean", "column 'fold'"),
        ("fold_mean.txt", "folds", "fold_mean", "column 'fold'"),
        ("macro_accuracy.txt", "scores", "macro_accuracy", ""),
        ("logloss_eps.txt", "a score of 0", "clipped_probabilities", "1e-15"),
        ("binned_auc.txt", "small scores", "binned_auc", "200 even"),
        ("column_order.txt", "three", "column_order", "'oak', 'pine', 'elm'"),
        ("names_order.txt", "three", "name_order", ""),
        ("unused_labels.txt", "three", "absent_labels", "5 labels"),
        ("qwk.txt", "three", "kappa_weights", "quadratic weights on the order 'elm', 'oak'"),
        ("ppv_prevalence.txt", "prevalence", "sample_prevalence", ""),
        ("val_prob.txt", "one", "joint_intercept", ""),
        ("joint_intercept.txt", "one", "joint_intercept", ""),
        ("mcnemar_exact.txt", "two", "mcnemar_method", "exact binomial"),
        ("without_o.txt", "tags", "background_class", "without the class 'O'"),
        ("float32_ties.txt", "logits", "saturated_scores", "float32"),
    ],
)
def test_a_failure_has_its_cause(file, name, cause, detail):
    failed = [claim for claim in audit(name).judge(FILES / file) if claim.status != "match"]
    assert {claim.causes[:1] for claim in failed} == {(cause,)}
    assert detail in str(failed[0].explanations[0].detail)


def test_a_tied_threshold_says_that_the_two_are_equally_good():
    [claim] = audit("tied").judge(FILES / "tied.txt")
    assert (claim.python, claim.r, claim.basis) == (4.5, 4.5, "python_and_r")
    assert "4.5 and 2.5 are equally good" in str(claim.notes[0])
    assert audit("tied").one("youden_threshold", "3.5").status == "mismatch"
