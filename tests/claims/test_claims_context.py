"""What a heading, a remark or a stated layout says of the numbers near it."""

import pytest
from claim_support import Audited, two_classes
from sklearn import metrics

DATA = two_classes(3).assign(site=["North", "South", "South"] * 40)
DATA["y"] = DATA.truth.map({0: "benign", 1: "malignant"})
NORTH = DATA[DATA.site == "North"]
RECALL = metrics.recall_score(DATA.truth, DATA.pred)
OTHER = metrics.recall_score(DATA.truth, DATA.pred, pos_label=0)
IN_NORTH = metrics.recall_score(NORTH.truth, NORTH.pred)
FPR, TPR, _ = metrics.roc_curve(DATA.truth, DATA.score, drop_intermediate=False)
TABLE = metrics.confusion_matrix(DATA.truth, DATA.pred)


@pytest.fixture(scope="module")
def audit():
    return Audited(DATA, with_r=False, truth="y", score="score", positive="malignant", by="site")


@pytest.mark.parametrize(
    ("paste", "right"),
    [
        ("benign:\nrecall: {}", OTHER),
        ("Results for benign:\nrecall: {}", OTHER),
        ("Label: benign\nrecall: {}", OTHER),
        ("Averaging: macro\nrecall: {}", (RECALL + OTHER) / 2),
        ("## North\n\n### Size\nn = 40\n\n### Classification\nrecall: {}", IN_NORTH),
        ("## Youden-optimal cut-off\nrecall: {}", TPR[(TPR - FPR).argmax()]),
        ("Negative class\nrecall: {}", OTHER),
        ("## Non-malignant cases\nrecall: {}", OTHER),
        ("Macro average:\nrecall: {}", (RECALL + OTHER) / 2),
        ("## Macro-averaged metrics\n- recall: {}", (RECALL + OTHER) / 2),
        ("North site\nrecall: {}", IN_NORTH),
        ("Patients from North\nrecall: {}", IN_NORTH),
        ("Cohort: North\nrecall: {}", IN_NORTH),
        ('{{"cohort": "North", "recall": {}}}', IN_NORTH),
        ("| Metric | Value | Cohort |\n|--|--|--|\n| Recall | {} | North |", IN_NORTH),
        ("At Youden's threshold:\nrecall: {}", TPR[(TPR - FPR).argmax()]),
        (
            "| Metric | Value | Notes |\n|--|--|--|\n| Recall | {} | at threshold 0.3 |",
            metrics.recall_score(DATA.truth, DATA.score >= 0.3),
        ),
    ],
)
def test_a_number_is_held_against_the_place_that_the_text_names(audit, paste, right):
    assert audit.failing(paste.format(f"{right:.4f}")) == {}
    assert list(audit.failing(paste.format(f"{RECALL:.4f}")).values()) == ["mismatch"]


@pytest.mark.parametrize(
    "above",
    [
        "Malignant tumour detection",
        "Class-weighted logistic regression",
        "The model misses few benign tumours.",
        "Trained on: North",
        "A model trained in North",
        "negative_class: benign",
        "Test shape: (120, 12)",
        "The positive class is malignant.",
        f"## North\nrecall: {IN_NORTH:.4f}\n\n## Overall",
        f"North\nrecall: {IN_NORTH:.4f}\nSummary",
    ],
)
def test_words_that_place_nothing(audit, above):
    assert audit.failing(f"{above}\nrecall: {RECALL:.4f}\nn = 120") == {}


def test_what_is_said_of_all_rows_ends_a_groups_heading(audit):
    paste = f"North\nrecall: {IN_NORTH:.4f}\nOverall recall: {{:.4f}}"
    assert audit.failing(paste.format(RECALL)) == {}
    assert audit.failing(paste.format(IN_NORTH)) == {"Overall recall": "mismatch"}


def test_all_but_one_group_is_not_that_group(audit):
    found = audit.failing(f"All sites except North\nrecall: {IN_NORTH:.4f}")
    assert list(found.values()) == ["unrecognised"]


def test_another_positive_class_is_a_mismatch_in_any_words(audit):
    for said in ("Positive label: benign", "The positive class is benign."):
        assert list(audit.failing(f"{said}\nrecall: {RECALL:.4f}").values()) == ["mismatch"]


def test_an_unknown_model_does_not_inherit_the_heading_above():
    two = Audited(DATA, with_r=False, truth="truth", score=["score", "pred"])
    paste = f"## score\nrecall: {RECALL:.3f}\n\n## XGBoost\nrecall: {RECALL:.3f}"
    assert two.failing(paste) == {"XGBoost / recall": "unrecognised"}


def test_a_log_of_folds_ends_in_their_mean():
    data = DATA.assign(fold=[1, 2, 3] * 40)
    found = [metrics.recall_score(rows.truth, rows.pred) for _, rows in data.groupby("fold")]
    log = "".join(f"Fold {at}/3\nRecall: {each:.4f}\n" for at, each in enumerate(found, 1))
    folds = Audited(data, with_r=False, truth="truth", score="score", fold="fold")
    assert folds.failing(f"{log}Mean recall: {sum(found) / 3:.4f}") == {}


def test_a_groups_matrix(audit):
    assert audit.failing(f"North\n{metrics.confusion_matrix(NORTH.truth, NORTH.pred)}") == {}
    assert set(audit.failing(f"North\n{TABLE}").values()) == {"mismatch"}


def test_a_number_that_keras_adds_to_a_name_is_no_class(audit):
    assert audit.failing(f"4/4 - 0s - loss: 0.4 - recall_2: {RECALL:.4f}") == {}


@pytest.mark.parametrize("said", ["Columns: y_true, y_pred", "Ground truth in column y"])
def test_the_columns_of_a_file_are_no_layout(audit, said):
    assert audit.failing(f"{said}\n{TABLE}") == {}


def test_a_macro_average_of_precision_is_no_average_precision(audit):
    right = metrics.precision_score(DATA.truth, DATA.pred, average="macro")
    assert audit.failing(f"Macro average\nprecision: {right:.4f}") == {}


@pytest.mark.parametrize(
    ("paste", "right"),
    [
        ("Confusion matrix (rows = predicted, columns = actual):\n{}", TABLE.T),
        ("Each row is a predicted class.\n{}", TABLE.T),
        ("Confusion matrix (predicted x actual)\n{}", TABLE.T),
        ("Predictions in rows\n{}", TABLE.T),
        ("{}\nColumns are the truth.", TABLE.T),
        ('{{"labels": ["malignant", "benign"], "confusion_matrix": {}}}', TABLE[::-1, ::-1]),
        ("labels: malignant, benign\n{}", TABLE[::-1, ::-1]),
    ],
)
def test_a_matrix_is_read_as_the_text_lays_it_out(audit, paste, right):
    assert audit.failing(paste.format(right.tolist())) == {}
    assert set(audit.failing(paste.format(TABLE.tolist())).values()) == {"mismatch"}


def test_each_matrix_has_the_layout_above_it(audit):
    paste = f"Rows: true\n{TABLE.tolist()}\nRows: predicted\n{TABLE.T.tolist()}"
    assert audit.failing(paste) == {}


def test_a_list_follows_the_stated_order_of_the_classes(audit):
    stated = {"classes": ["malignant", "benign"]}
    assert audit.failing(stated | {"recall": [RECALL, OTHER]}) == {}
    assert len(audit.failing(stated | {"recall": [OTHER, RECALL]})) == 2


@pytest.mark.parametrize("labels", [("benign", "malignant"), ("0", "1")])
def test_the_outer_keys_of_a_nested_matrix_are_its_rows(audit, labels):
    def nested(table):
        rows = (dict(zip(labels, row, strict=True)) for row in table.tolist())
        return {"confusion_matrix": dict(zip(labels, rows, strict=True))}

    assert audit.failing(nested(TABLE)) == {}
    assert len(audit.failing(nested(TABLE.T))) == 2


def test_display_names_that_hold_a_label_mean_that_class(audit):
    names = ["Benign tumour", "Malignant tumour"]
    right, turned = (
        metrics.classification_report(DATA.truth, DATA.pred, target_names=each)
        for each in (names, names[::-1])
    )
    assert audit.failing(right) == {}
    assert set(audit.failing(turned).values()) == {"mismatch"}


def test_a_hash_starts_a_heading_in_markdown_and_elsewhere_a_listed_comment(audit, tmp_path):
    for name, status in (("card.md", "mismatch"), ("notes.txt", "ignored")):
        (tmp_path / name).write_text(f"# Classifier (AUC = 0.99)\nRecall: {RECALL:.3f}")
        assert [claim.status for claim in audit.judge(tmp_path / name)] == [status, "match"]
