"""Text that may narrow a claim resolves to a place of the audit, or the claim cannot pass."""

from functools import cache

import pandas as pd
import pytest
from claim_support import Audited
from test_claims_cases import FILES

OF_ALL, OF_WOMEN = "0.867", "0.699"


@cache
def audit(**options):
    return Audited(FILES / "women.csv", with_r=False, truth="truth", score="score", **options)


def statuses(audited, claims):
    return [claim.status for claim in audited.judge(claims) if claim.status != "ignored"]


# Each has a place for the words that name some rows, and for the AUC.
FORMS = [
    "WHO\nAUC: X",
    "WHO:\n\nAUC = X",
    "# WHO\nAUC: X",
    "# WHO\nauc = X",
    "## WHO\n\n### Results\n- AUC: X",
    "**WHO**\nAUC X",
    "[WHO]\nauc = X",
    "Results for WHO\nAUC: X",
    "Test set (WHO)\nAUC: X",
    "Logistic regression, WHO\nAUC: X",
    "WHO\nModel: score\nAUC: X",
    "WHO\nResults\nAUC: X",
    "WHO only\nAUC: X",
    "AUC in WHO\n0.X",
    "Table 2. AUC and accuracy among WHO\nAUC: X",
    "The following results are for WHO.\nAUC: X",
    "Subgroup: WHO\nAUC: X",
    "AUC: X\nSubgroup: WHO",
    "AUC: X\n* WHO only",
    "AUC: X  # for WHO",
    "WHO: AUC X",
    "AUC (WHO): X",
    "WHO achieved an AUC of X.",
    '{"WHO": {"auc": X}}',
    '{"auc": {"WHO": X}}',
    '{"test": {"WHO": {"metrics": {"auc": X}}}}',
    '{"subgroup": "WHO", "auc": X}',
    '{"who": "WHO", "auc": X}',
    '{"note": "WHO only", "auc": X}',
    '{"filter": {"subset": "WHO"}, "metrics": {"auc": X}}',
    '[{"group": "WHO", "metric": "auc", "value": X}]',
    '{"columns": ["auc"], "index": ["WHO"], "data": [[X]]}',
    ",auc\nWHO,X",
    "metric,WHO\nauc,X",
    "WHO,value\nauc,X",
    "| Metric | Value |\n|--|--|\n| **WHO** | |\n| AUC | X |",
    "WHO.\nAUC: X",
    "=== WHO ===\nAUC: X",
    "\\caption{WHO}\nAUC & X",
    "AUC: X\n(WHO)",
    "WHO,AUC\nscore,X",
    "Who,AUC\nWHO,X",
    "| Metric | Value | Notes |\n|--|--|--|\n| AUC | X | in WHO |",
    "auc    X\nName: WHO, dtype: float64",
    "WHO    X\nName: auc, dtype: float64",
]


def filled(form, who, value):
    return form.replace("WHO", who).replace("0.X", "X").replace("X", value)


@pytest.mark.parametrize("form", FORMS)
def test_rows_that_the_audit_does_not_know_never_pass(form):
    for who in ("Women", "Veterans"):
        assert statuses(audit(), filled(form, who, OF_ALL)) == ["unrecognised"]


@pytest.mark.parametrize("form", FORMS)
def test_a_subgroup_of_the_audit_is_held_against_its_own_rows(form):
    assert statuses(audit(by="sex"), filled(form, "Women", OF_WOMEN)) == ["match"]
    assert statuses(audit(by="sex"), filled(form, "Women", OF_ALL)) == ["mismatch"]
    assert statuses(audit(where="sex=F"), filled(form, "Women", OF_WOMEN)) == ["match"]
    assert statuses(audit(where="sex=M"), filled(form, "Women", OF_WOMEN)) == ["unrecognised"]


@pytest.mark.parametrize(
    "text",
    [
        "Age > 65\nAUC: X",
        "65 and over\nAUC: X",
        "Cases only\nAUC: X",
        "Complete cases\nAUC: X",
        "Second cohort\nAUC: X",
        "Patients with a history of stroke.\nAUC: X",
        "Description: smokers over 50\nAUC: X",
        "Site B\nAUC: X",
        "Group 1\nAUC: X",
        "Group A\nAUC: X",
        "Site: 2\nAUC: X",
        "Smoker: yes\nAUC: X",
        "External cohort\nAUC: X",
        "High risk\nAUC: X",
        "Results 2021\nAUC: X",
        "Subgroup analysis\nAUC: X",
        "Sensitivity analysis\nAUC: X",
        "Female model\nAUC: X",
        "Model: women\nAUC: X",
        "Random forest in sepsis\nAUC: X",
        "We excluded everyone who had been treated before.\nAUC: X",
        "Site,AUC\n1,X",
        "Smoker,AUC\nyes,X",
        "group,auc\n1,X",
        '{"sex": "F", "auc": X}',
        '{"diabetes": true, "auc": X}',
        '{"smoking_status": "current", "auc": X}',
        '{"site_id": 3, "auc": X}',
        '{"params": {"sex": "F"}, "metrics": {"auc": X}}',
        "auc = X  # women only",
    ],
)
def test_other_words_that_may_narrow(text):
    assert statuses(audit(), text.replace("X", OF_ALL)) == ["unrecognised"]


@pytest.mark.parametrize(
    "text",
    [
        "Results\nAUC: X",
        "Model evaluation on the test set\nAUC: X",
        "=== Final performance metrics ===\nAUC: X",
        "All patients\nAUC: X",
        "Validation cohort\nAUC: X",
        "Random Forest\nAUC: X",
        "LightGBM (tuned)\nAUC: X",
        "# Sepsis classifier\n\n## Results\nAUC: X",
        "Model: Hermes\nAUC: X",
        "val_loss 0.48\nAUC: X",
        "Experiment 3\nAUC: X",
        "Loading the data...\nAUC: X\nDone",
        "The model takes age, sex and blood pressure as its inputs.\nAUC: X",
        "Trained on women.\nAUC: X",
        "## Results\nAUC: X\n\n## Limitations\nIt is worse for women.",
        '{"Ridge": {"auc": X}}',
        '{"run_7": {"auc": X}}',
        '{"author": "Ann", "dataset": "churn", "features": ["age", "sex"], "auc": X}',
        '{"params": {"min_child_weight": 1, "booster": "dart"}, "metrics": {"auc": X}}',
        "Method,AUC\nOurs,X",
        "# auc_women = 0.7\nauc = X",
    ],
)
def test_words_that_narrow_nothing(text):
    assert statuses(audit(), text.replace("X", OF_ALL)) == ["match"]


def test_the_reason_names_the_words_and_the_mends():
    for name in ("women.txt", "women.json"):
        [claim] = audit().judge(FILES / name)
        assert (claim.name.casefold(), claim.status) == ("women / auc", "unrecognised")
        assert "'Women' is no model, class or subgroup" in str(claim.notes[-1])
    assert statuses(audit(model_name="Hermes"), f"Hermes\nAUC: {OF_ALL}") == ["match"]


def test_under_a_heading_about_groups_each_number_names_its_own():
    paste = f"Results by sex\n,AUC\nOverall,{OF_ALL}\nF,{OF_WOMEN}"
    assert statuses(audit(by="sex"), paste) == ["match", "match"]
    assert statuses(audit(by="sex"), f"Results by sex\nAUC: {OF_ALL}") == ["unrecognised"]


def test_a_matrix_or_a_series_under_such_words():
    rows = pd.read_csv(FILES / "women.csv")
    table = pd.crosstab(rows.truth, (rows.score >= 0.5).astype(int))
    assert statuses(audit(), table.to_string()) == ["match"] * 4
    for text in (f"Confusion matrix, women\n{table}", table.rename_axis("Women").to_csv()):
        assert statuses(audit(), text) == ["unrecognised"] * 4
        assert set(statuses(audit(by="sex"), text)) == {"mismatch"}
    assert statuses(audit(), pd.Series({"auc": OF_ALL}, name="Women")) == ["unrecognised"]


@cache
def by_labels(*labels):
    """The women, as the first of two subgroups with other labels."""
    rows = pd.read_csv(FILES / "women.csv")
    rows["age"] = rows.pop("sex").map(dict(zip("FM", labels, strict=True)))
    return Audited(rows, with_r=False, truth="truth", score="score", by="age")


@pytest.mark.parametrize("form", ["WHO\nAUC: X", '{"WHO": {"auc": X}}', ",auc\nWHO,X"])
@pytest.mark.parametrize(
    ("label", "right", "wrong"),
    [
        ("65+", ["Age 65+"], ["Age < 65", "age <= 65", "Age 65"]),
        (">=65", ["Age ≥ 65", "age >= 65"], ["Age < 65", "Age > 65", "age ≤65"]),
        ("ER+", ["ER+ patients"], ["ER-", "ER- patients"]),
        ("old", ["age = old"], ["age != old", "age ≠ old", "age <> old", "~old", "No old"]),
    ],
)
def test_a_sign_tells_one_subgroup_from_another(form, label, right, wrong):
    audited = by_labels(label, "rest")
    for who in right:
        assert statuses(audited, filled(form, who, OF_WOMEN)) == ["match"], who
    for who in wrong:
        assert set(statuses(audited, filled(form, who, OF_WOMEN))) == {"unrecognised"}, who


@pytest.mark.parametrize("sign", ["♀", "+", "-", "🇫🇷", "no"])
def test_a_label_that_is_only_a_sign_is_not_dropped(sign):
    assert statuses(audit(), {sign: {"auc": OF_ALL}}) == ["unrecognised"]


@pytest.mark.parametrize(
    "code",
    [
        '> auc(truth ~ score, data = subset(d, sex == "F"))',
        "> d <- d[d$sex == 'F', ]\n> auc(d$truth, d$score)",
        ">>> part = df[df['sex'] == 'F']",
        "In [4]: part = df.query('sex == \"F\"')",
        ">>> roc_auc_score(y[women], p[women])",
        "> auc(truth ~ score, data = women)",
    ],
)
def test_code_that_picks_rows_narrows_the_numbers_after_it(code):
    assert statuses(audit(), f"{code}\nAUC: {OF_ALL}") == ["unrecognised"]
    assert statuses(audit(by="sex"), f"{code}\nAUC: {OF_WOMEN}") == ["match"]
    assert statuses(audit(where="sex=F"), f"{code}\nAUC: {OF_WOMEN}") == ["match"]
    assert statuses(audit(by="sex"), f"{code.replace('==', '!=')}\nAUC: {OF_ALL}") != ["match"]


@pytest.mark.parametrize(
    "code",
    [
        "> fit <- glm(truth ~ age + sex, data = d, family = binomial)",
        '> pred[probs > .5] <- "Up"',
        "> auc(controls = score[truth == 0], cases = score[truth == 1])",
        ">>> p = model.predict_proba(df[['age', 'sex']])[:, 1] > 0.5",
        ">>> test = df[df.split == 'test']",
    ],
)
def test_other_code_says_nothing_of_the_rows(code):
    assert statuses(audit(), f"{code}\nAUC: {OF_ALL}") == ["match"]
    assert statuses(audit(), f"{code}\rAUC: {OF_ALL}\n") == ["match"]


@pytest.mark.parametrize(("kept", "other"), [("test", "train"), ("train", "test")])
def test_a_claim_about_a_split_that_the_audit_left_out_does_not_pass(kept, other):
    rows = pd.read_csv(FILES / "women.csv")
    rows["split"] = rows.pop("sex").map({"F": kept, "M": other})
    audited = Audited(rows, with_r=False, truth="truth", score="score", where=f"split={kept}")
    assert statuses(audited, {f"{kept}_auc": OF_WOMEN}) == ["match"]
    assert statuses(audited, {f"{other}_auc": OF_WOMEN}) == ["unrecognised"]
