"""More pastes of the kinds in files/. Each is right, and fails with one value changed."""
# ruff: noqa: E501

import re

import pandas as pd
import pytest
from claim_support import Audited
from test_claims_cases import FILES

from parity import InputError

# On scores.csv: 27 of 38 positives are found, and 68 of 82 negatives. A claimed value has ‹marks›.
PASTES = {
    "rows in a sentence": "Evaluated on ‹120› patients.\nAUC: ‹0.854›",
    "rows beside a number": "On ‹120› test patients the model achieved an AUC of ‹0.854›.",
    "rows after a number": "The AUC was ‹0.854› in ‹120› patients (‹38› cases, ‹82› controls).",
    "rows of both stages": "Trained on 4,000 samples and tested on ‹120› samples.\nAUC: ‹0.854›",
    "rows of each class": "‹38› positives and ‹82› negatives\nAUC: ‹0.854›",
    "rows in a heading": "Test set: ‹120› samples\nAUC: ‹0.854›",
    "the size of a set": "Test set size: ‹120›\nAUC: ‹0.854›",
    "counts of other things": "We enrolled 900 patients.\nIn the test, 11 patients were missed.\nAUC: ‹0.854›",
    "a sorted frame": """
        Metric   Value
2  Specificity  ‹0.8293›
0  Sensitivity  ‹0.7105›""",
    "a frame that lost its first indent": """Metric   Value
0  Sensitivity  ‹0.7105›
1     F1 Score  ‹0.6835›""",
    "a frame without alignment": "Metric Value\n0 Sensitivity ‹0.7105›\n1 Test Accuracy ‹0.7917›",
    "a frame without a head": "0  Sensitivity  ‹0.7105›\n1     Accuracy  ‹0.7917›",
    "a frame of one row": """
   Test Accuracy  Recall  Fit Time
0         ‹0.7917›  ‹0.7105›      4.21""",
    "frames that were joined": ",metric,value\n0,recall,‹0.7105›\n0,precision,‹0.6585›",
    "a frame with a named index": """
              value
metric
recall       ‹0.7105›
specificity  ‹0.8293›""",
    "a frame of classes": """
   precision  recall
0     ‹0.8608›  ‹0.8293›
1     ‹0.6585›  ‹0.7105›""",
    "R's frame of classes": """
  class recall
1     0  ‹0.829›
2     1  ‹0.711›""",
    "a frame in two pieces": """
   model  accuracy  \\
0      s    ‹0.7917›

   recall
0  ‹0.7105›""",
    "a frame as JSON": '{"metric":{"0":"recall","1":"auc"},"value":{"0":‹0.7105›,"1":‹0.854›}}',
    "one row as JSON": '{"recall":{"0":‹0.7105›},"accuracy":{"0":‹0.7917›}}',
    "columns as lists": '{"metric": ["recall", "auc"], "value": [‹0.7105›, ‹0.854›]}',
    "polars": """
shape: (2, 2)
┌────────┬────────┐
│ metric ┆ value  │
│ ---    ┆ ---    │
│ str    ┆ f64    │
╞════════╪════════╡
│ recall ┆ ‹0.7105› │
│ auc    ┆ ‹0.854›  │
└────────┴────────┘""",
    "collect_metrics": """
# A tibble: 2 × 4
  .metric  .estimator .estimate .config
  <chr>    <chr>          <dbl> <chr>
1 accuracy binary         ‹0.792› Preprocessor1_Model1
2 roc_auc  binary         ‹0.854› Preprocessor1_Model1""",
    "a numbered list": "1. Sensitivity: ‹0.71›\n2. Specificity: ‹0.83›",
    "R's print of text": '[1] "Sensitivity: ‹0.711›"\n[1] "AUC = ‹0.854›"',
    "R's list": "$auc\n[1] ‹0.854›\n\n$accuracy\n[1] ‹0.7917›",
    "Lightning": """
┏━━━━━━━━━━━━━━━┳━━━━━━━━━━━━━━━┓
┃  Test metric  ┃ DataLoader 0  ┃
┡━━━━━━━━━━━━━━━╇━━━━━━━━━━━━━━━┩
│   test_acc    │    ‹0.7917›     │
│   test_loss   │    0.4830     │
└───────────────┴───────────────┘""",
    "Keras fitting": """
Epoch 1/2
15/15 [==============================] - 1s 9ms/step - loss: 0.69 - auc: 0.55 - val_loss: 0.6 - val_auc: 0.61
Epoch 2/2
15/15 ━━━━━━━━━━━━━━━━━━━━ 0s 2ms/step - loss: 0.41 - auc: 0.91 - val_loss: 0.48 - val_auc: ‹0.8540›""",
    "Keras' history": '{"loss": [0.7, 0.4], "accuracy": [0.5, 0.9], "val_loss": [0.6, 0.5], '
    '"val_accuracy": [0.6, ‹0.7917›]}',
    "a log": "2024-03-01 12:00:01,123 - INFO - Epoch 3: loss=0.48, acc=‹0.792›, f1=‹0.684›, lr=1e-4",
    "JSON lines": '{"step": 1, "val_auc": 0.7}\n{"step": 2, "val_auc": ‹0.854›}',
    "a log as CSV": "epoch,step,train_loss,val_acc\n0,9,0.7,\n0,9,,0.61\n1,19,0.5,\n1,19,,‹0.7917›",
    "an MLflow run": '{"info": {"run_id": "a1b2", "start_time": 1700000000}, "data": {"metrics": '
    '[{"key": "roc_auc", "value": ‹0.854›, "timestamp": 1700000001, "step": 0}], '
    '"params": {"C": "1.0", "precision": "16"}, "tags": {"user": "x"}}}',
    "training and test": '{"train": {"auc": 0.99, "n": 480}, "test": {"auc": ‹0.854›, "n": ‹120›}}',
    "a tensor in a line": "Test metrics: {'acc': tensor(‹0.7917›, device='cuda:0'), 'f1': np.float32(‹0.6835›)}",
    "an array of classes": "Recall: [‹0.82926829› ‹0.71052632›]",
    "a model card": """---
license: mit
tags: [tabular]
metrics: [accuracy]
model-index:
- name: churn-v2
  results:
  - task: {type: tabular-classification}
    dataset: {name: churn, type: private}
    metrics:
    - {name: Accuracy, type: accuracy, value: ‹0.7917›, verified: false}
---
# churn-v2

This model was trained on 480 customers for 3 epochs.
It achieves the following results on the evaluation set:
- Loss: 0.4830
- **F1**: ‹0.6835›

### Training hyperparameters
- learning_rate: 2e-05
- optimizer: Adam with betas=(0.9,0.999) and epsilon=1e-08

### Framework versions
- Transformers 4.35.2
""",
    "a sentence": "On the test set, the model achieved an AUC of ‹0.854› (95% CI ‹0.79›–‹0.92›), "
    "with a sensitivity of ‹71.1›% and a specificity of ‹82.9›%.",
    "values before their names": "‹79.2›% accuracy and ‹0.854› AUC",
    "a paper's table": """
Table 2. Sensitivity and specificity in the validation cohort
Measure\tn/N\tEstimate, % (95% CI)
Sensitivity\t‹27›/‹38›\t‹71.1› (‹55.2›–‹83.0›)
Specificity\t‹68›/‹82›\t‹82.9› (‹73.4› to ‹89.5›)""",
    "a paper's wide table": """
| Model | Sensitivity | 95% CI | Specificity | 95% CI |
|:--|--:|--:|--:|--:|
| Ours (n = ‹120›) | ‹0·71› | ‹0·55›–‹0·83› | ‹0·83› | ‹0·73›–‹0·90› |""",
    "an aligned table with intervals": """
             Estimate (95% CI)
Sensitivity  ‹0.71› (‹0.55›, ‹0.83›)
AUC          ‹0.85› (‹0.79›, ‹0.92›)""",
    "LaTeX": "\\toprule\nMethod & Accuracy & AUC \\\\\n\\midrule\nOurs & \\textbf{‹79.2›\\%} & $‹0.854› \\pm 0.03$ \\\\",
    "counts first": "Sensitivity ‹27›/‹38› (‹71›%; 95% CI ‹55›–‹83›)\nAUC ‹0.854› (SE ‹0.035›)",
    "an interval on its own line": "AUC: ‹0.854›\n95% CI: ‹0.786›–‹0.922›",
    "a title with the rows": "Hold-out set (n = ‹120›)\nTP ‹27›, FP ‹14›, FN ‹11›, TN ‹68›",
    "a matrix with totals": """
                 Predicted positive  Predicted negative  Total
Actual positive                  ‹27›                  ‹11›     ‹38›
Actual negative                  ‹14›                  ‹68›     ‹82›
Total                            ‹41›                  ‹79›    ‹120›""",
    "a matrix in percent of its columns": ",true 0,true 1\npred 0,‹82.9›%,‹28.9›%\npred 1,‹17.1›%,‹71.1›%",
    "R's bare matrix": "     [,1] [,2]\n[1,]   ‹68›   ‹14›\n[2,]   ‹11›   ‹27›",
    "a threshold above a report": """
Threshold: ‹0.3›
              precision    recall  f1-score   support

           0       ‹0.95›      ‹0.50›      ‹0.66›        ‹82›
           1       ‹0.47›      ‹0.95›      ‹0.63›        ‹38›

    accuracy                           ‹0.64›       ‹120›""",
    "a table of thresholds": """
  threshold sensitivity 1-specificity
1       ‹0.3›      ‹0.9474›        ‹0.5000›
2       ‹0.5›      ‹0.7105›        ‹0.1707›""",
    "a threshold in a name": "F1@0.3: ‹0.6261›\nAccuracy (threshold = 0.3): ‹0.6417›",
    "the best threshold with its rates": "Optimal threshold: ‹0.443›\nSensitivity: ‹0.842›\nSpecificity: ‹0.756›",
    "names with their other names": "Sensitivity (recall): ‹0.71›\nPositive predictive value (PPV) ‹0.66›",
    "words within a name": "Accuracy on the test set: ‹0.79›  # good",
    "a journal's commas": "AUC, ‹0.85›; 95% CI, ‹0.79›-‹0.92›",
    "Chinese": "准确率：‹79.2›%，AUC：‹0.854›",
    "R's bounds": "      est  2.5 % 97.5 %\nauc ‹0.854› ‹0.786› ‹0.922›",
    "a matrix with colons": ",Predicted: No,Predicted: Yes\nActual: No,‹68›,‹14›\nActual: Yes,‹11›,‹27›",
    "TensorFlow's matrix": "tf.Tensor(\n[[‹68› ‹14›]\n [‹11› ‹27›]], shape=(2, 2), dtype=int32)",
    "Trainer's log": "***** eval metrics *****\n  epoch = 3.0\n  eval_accuracy = ‹0.7917›\n"
    "  eval_runtime = 0:00:04.20\n  eval_samples = ‹120›",
    "a run's summary": "wandb: Run summary:\nwandb:   epoch 3\nwandb: val_acc ‹0.79167›\nwandb: val_loss 0.48",
    "XGBoost": "[0]\tvalidation_0-auc:0.70000\n[99]\tvalidation_0-auc:‹0.85398›",
    "progress bars": "100%|████| 4/4 [00:00<00:00, 120.5it/s]\n\x1b[1m4/4\x1b[0m - 0s - accuracy: ‹0.7917›",
    "YAML": "metrics:\n  auc: ‹0.854›\nparams:\n  C: 0.1",
    "data.table": "    metric value\n    <char> <num>\n1:  recall ‹0.711›\n2:     auc ‹0.854›",
    "a frame copied from a notebook": "Metric\tValue\n0\tRecall\t‹0.7105›\n1\tAUC\t‹0.854›",
    "a leaderboard": "                 Model  Accuracy     AUC  TT (Sec)\n0  Logistic Regression    ‹0.7917›  ‹0.8540›      0.42",
    "remarks without a head": "Accuracy,‹0.79›,checked\nAUC,‹0.85›,ok",
    "cut-offs": "Cut-off\tSensitivity\tSpecificity\n≥0.3\t‹94.7›%\t‹50.0›%\n≥0.5\t‹71.1›%\t‹82.9›%",
    "a threshold in a sentence": "At a threshold of ‹0.3›, sensitivity was ‹0.95› and specificity ‹0.50›.",
    "in turn": "Sensitivity and specificity were ‹71.1›% and ‹82.9›%, respectively.",
    "a model's name": "XGBoost achieved an AUC of ‹0.854›.",
    "an interval spelt out": "The AUC was ‹0.854› [95% confidence interval (CI): ‹0.786›–‹0.922›].",
    "a heading with a number": "### AUC: ‹0.854›\n\nRecall: ‹0.711›",
    "a summary as text": '{"summary": "AUC ‹0.854›, recall ‹0.711›", "goal": "AUC 0.9"}',
}  # fmt: skip
MARKED = re.compile("‹(.*?)›")


@pytest.fixture(scope="module")
def scores():
    """Without R, since each stated threshold is an audit of its own."""
    return Audited(FILES / "scores.csv", with_r=False, truth="y", score="s")


def with_one_changed(text):
    values = list(MARKED.finditer(text))
    for value in values[:: 1 + len(values) // 6]:
        changed = value[1][:-1] + str((int(value[1][-1]) + 3) % 10)
        yield MARKED.sub(r"\1", f"{text[: value.start()]}{changed}{text[value.end() :]}")


@pytest.mark.parametrize("name", PASTES)
def test_a_right_paste_passes_and_no_changed_one(scores, name):
    assert scores.failing(MARKED.sub(r"\1", PASTES[name])) == {}
    for changed in with_one_changed(PASTES[name]):
        assert "mismatch" in scores.failing(changed).values(), changed


@pytest.mark.parametrize(
    "text",
    [
        "0 Sensitivity 0.8293",
        "0: Sensitivity 0.8293",
        "Results\n0. Sensitivity 0.8293",
        "   Sensitivity\n0       0.8293",
        "Unnamed: 0,Metric,Value\n0,Sensitivity,0.8293",
        "   rank  Metric   Value\n0     0  Recall  0.8293",
        "run,recall\n0,0.8293",
        '{"0": {"recall": 0.8293}}',
        '[["0", "recall", 0.8293]]',
    ],
)
def test_a_rows_number_never_makes_the_other_classs_value_pass(scores, text):
    assert list(scores.failing(text).values()) == ["mismatch"]


@pytest.mark.parametrize(
    ("line", "status"),
    [
        ("acuracy: 0.79", "unrecognised"),
        ("eval_acuracy_epoch: 0.79", "unrecognised"),
        ("lift: 0.03", "unrecognised"),
        ("precision_loss: 0.99", "unrecognised"),
        ("{'run': {'lift': 0.2}}", "unrecognised"),
        ("{'Ridge': {'f1': 0.68}, 'Lasso': {'f1': 0.68}}", "unrecognised"),
        ("{'config': {'accuracy': 0.99}}", "mismatch"),
        ("Results (N=900)", "mismatch"),
        ("threshold: 0.3", "mismatch"),
        ("threshold: 0.3, recall: 0.7105", "mismatch"),
        ("threshold: 0.3, recall: 0.9474, specificity: 0.8293", "mismatch"),
        ("pos_label: 0", "mismatch"),
        ("Setting direction: controls > cases", "mismatch"),
        ("### Training results\nAccuracy 0.99\n## External cohort\nAccuracy 0.99", "unrecognised"),
    ],
)
def test_what_may_be_a_claim_is_never_ignored(scores, line, status):
    assert set(scores.failing(f"AUC: 0.854\n{line}").values()) == {status}


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ('{"epoch": 3, "note": "second run"}', "no number of a statistic, only 'epoch', 'note'"),
        ("In women the model achieved an AUC of 0.854.", "cannot be read"),
        ("AUC: 0.854\nAccuracy: above 0.9", "cannot be read"),
        ("AUC: 0.854\nand then we got 0.99 on the others", "cannot be read"),
        ('{"test_auc": [0.7, 0.8, 0.9]}', "each fold with --fold"),
    ],
)
def test_what_cannot_be_judged_is_refused(scores, text, words):
    with pytest.raises(InputError, match=words):
        scores.judge(text)


def test_files_are_read_as_data_files_are(scores, tmp_path):
    rows = [
        ["验证集的结果", None],
        [None, None],
        ["指标", "数值"],
        ["准确率", 0.792],
        ["灵敏度", 0.711],
    ]
    frame = pd.DataFrame([*rows, ["特异度", 0.829], ["阳性预测值", 0.7]])
    frame.to_excel(tmp_path / "a.xlsx", header=False, index=False, startrow=1, startcol=1)
    frame.to_csv(tmp_path / "a.csv", header=False, index=False, sep=";", encoding="gbk")
    frame.to_csv(tmp_path / "a.txt", header=False, index=False, sep="\t", encoding="utf-16")
    frame.to_csv(tmp_path / "a.csv.gz", header=False, index=False)
    for path in tmp_path.iterdir():
        assert [claim.status for claim in scores.judge(path)] == ["match"] * 4, path.name
