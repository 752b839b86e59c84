"""Random awkward cases in which a row can have several labels."""

from typing import Any

import numpy as np
from numpy.random import Generator

from parity.qualify.case import Case
from parity.qualify.random_designs import Columns, pick

ON_REQUEST = (
    *("macro_f1_as_zero_lower", "weighted_precision_as_zero", "samples_recall_as_zero"),
    *("weighted_f1_difference", "micro_auc_difference", "samples_f1_difference"),
    *("hamming_loss_difference", "macro_average_precision_difference"),
)


def label_case(random: Generator, name: str = "several labels") -> Case:
    rows, count = pick(random, 4, 12, 40, 150), pick(random, 2, 2, 3, 4)
    shares = random.choice([0, 0.05, 0.3, 0.3, 0.6, 1], count)
    truth = random.random((rows, count)) * 0.7 + random.random((rows, 1)) * 0.3 < shares
    truth[:2, 0] = True, False
    data: Columns = {f"has_l{at}": truth[:, at].astype(int).tolist() for at in range(count)}
    options: dict[str, Any] = {"truth": "has_*"}
    kind, models = (
        pick(random, "score", "score", "pred"),
        ["new", "old"][: pick(random, 1, 1, 1, 2)],
    )
    options[kind] = [f"{model}_*" for model in models]
    for model in models:
        shift = pick(random, 0, 1.5, 9) * (truth - 0.5) + pick(random, 0, 0, -2)
        scores = (1 / (1 + np.exp(-random.normal(shift)))).round(pick(random, 1, 6))
        values = scores if kind == "score" else (scores >= 0.5).astype(int)
        data |= {f"{model}_l{at}": values[:, at].tolist() for at in range(count)}
    if kind == "score":
        options["threshold"] = pick(random, None, None, ["0.4", "l1=0.7"], "none")
        if rows >= 40 and ((shares > 0.1) & (shares < 1)).all() and random.random() < 0.5:
            options["threshold"] = "youden"
    if random.random() < 0.35:
        gapped = pick(random, "has_l0", "has_l1"), pick(random, "has_l1", "new_l1")
        for column in dict.fromkeys(gapped):
            for row in 2 + np.flatnonzero(random.random(rows - 2) < 0.4):
                data[column][row] = None
        options["missing"] = "drop"
    for option, chance, most in (("by", 0.12, 2), ("fold", 0.08, 2), ("cluster", 0.3, rows // 2)):
        if random.random() < chance:
            data[option] = [f"k{code}" for code in (0, 1, *random.integers(most, size=rows - 2))]
            options[option] = option
    if random.random() < 0.3:
        data["w"] = random.lognormal(0, pick(random, 0.3, 1.5), rows).tolist()
        options |= {"weight": "w", "weight_type": "sampling"}
    if random.random() < 0.2:
        options["background"] = "l1"
    if random.random() < 0.08:
        options |= {"bootstrap": 8, "seed": int(random.integers(1000))}
    return Case(name, data, options, asked=ON_REQUEST)
