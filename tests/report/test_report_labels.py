"""What the report says where a row can have several labels."""

import numpy as np
import pytest
from sklearn.metrics import f1_score, roc_auc_score

import parity
from parity.report import sections
from parity.report.document import FigureBlock, Paragraph, TableBlock, plain, walk

MEDIA = ("screen", "paper")
RANDOM = np.random.default_rng(4)
NAMES = [f"code {at}" for at in range(26)]
Y = (RANDOM.random((80, 26)) < 0.3) & (np.arange(26) != 3)
P = 1 / (1 + np.exp(-RANDOM.normal(RANDOM.uniform(1, 3, 26) * (Y - 0.5))))
P[:, 5] /= 2  # never predicted
COVERED = [at for at in range(26) if at != 3]
AUC = {NAMES[at]: roc_auc_score(Y[:, at], P[:, at]) for at in COVERED}
WORST_FIRST = [*sorted(AUC, key=AUC.get), "code 3"]


@pytest.fixture(scope="module")
def documents():
    results = parity.compute(truth=Y, score=P, classes=NAMES, probabilities="no")._results
    return {medium: list(walk(sections.document(results, medium).sections)) for medium in MEDIA}


def titled(blocks, kind, title):
    return [each for each in blocks if isinstance(each, kind) and each.caption == title]


def first_cells(table):
    return [plain(row.cells[0]) for row in table.rows]


def test_the_table_has_the_worst_label_first_and_paper_says_what_it_leaves_out(documents):
    (whole,), (cut,) = (titled(documents[each], TableBlock, "Each label") for each in MEDIA)
    assert (first_cells(whole), first_cells(cut)) == (WORST_FIRST, WORST_FIRST[:24])
    assert plain(whole.rows[0].cells[2]).startswith(f"{AUC[WORST_FIRST[0]]:.3f}")
    assert "Shown: 24 of 26 labels" in plain(cut.note)


def test_the_forest_ends_in_the_average(documents):
    on_page_1, in_full = titled(documents["paper"], FigureBlock, "AUC of each label")
    assert first_cells(on_page_1.table) == [*WORST_FIRST[:5], "Macro average"]
    assert first_cells(in_full.table) == [*WORST_FIRST[:23], "Macro average"]
    assert plain(in_full.table.rows[-1].cells[2]).startswith(f"{np.mean([*AUC.values()]):.3f}")


def test_the_words_say_which_labels_an_average_covers(documents):
    said = " ".join(plain(each.text) for each in documents["paper"] if isinstance(each, Paragraph))
    macro = f1_score(Y, P >= 0.5, labels=COVERED, average="macro")
    assert f"a macro F1 of {macro:.3f}" in said
    assert "cover 25 of the 26 labels. These have no positives: code 3." in said
    assert f"Its weakest label is {WORST_FIRST[0]}" in said
    (averages,) = titled(documents["paper"], TableBlock, "Averages over the labels")
    assert "left out of macro and weighted precision: code 5." in plain(averages.note)
