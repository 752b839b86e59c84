"""How often a random wrong value gets a cause. Prints the table in docs/claims.md.

PYTHONPATH=.:tests python tests/claims/chance_rates.py
"""

from collections import Counter
from itertools import chain

import numpy as np
from claim_support import Audited, many_classes, two_classes

from parity.claims import read_claims
from parity.claims.causes.explain import Probe, explain
from parity.claims.causes.what_if import OwnRows
from parity.claims.read.values import parse
from parity.model.place import Place

BINARY = ("accuracy", "recall", "specificity", "precision", "f1", "kappa", "auc", "pr_auc")
MULTICLASS = ("accuracy", "macro_precision", "macro_recall", "macro_f1", "balanced_accuracy", "auc")
DECIMALS = (1, 2, 3, 4, 6)
PAIR = "other model, pair"
KINDS = ("anywhere", "nearby", "other model", PAIR)


def audits(seed):
    """A model, and a rival whose scores are the same but for noise."""
    random = np.random.default_rng([seed, 1])
    rows = int(random.choice([30, 100, 300, 1000]))
    if seed % 3:
        data, options, names = two_classes(seed, rows, 3), {"score": "score"}, BINARY
        rival = data.assign(score=(data.score + random.normal(0, 0.1, rows)).clip(0.01, 0.99))
    else:
        data, options, names = many_classes(seed, rows), {"proba": "p"}, MULTICLASS
        rival, columns = data.copy(), ["p0", "p1", "p2"]
        weights = data[columns] * np.exp(random.normal(0, 0.5, (rows, 3)))
        rival[columns] = weights.div(weights.sum(axis=1), axis=0)
    both = [Audited(each, with_r=False, truth="truth", **options) for each in (data, rival)]
    return *both, names, random


def measure(data_sets):
    """For each kind of wrong value and number of decimals, a count of each outcome."""
    counts = {(kind, decimals): Counter() for kind in KINDS for decimals in DECIMALS}
    for seed in range(data_sets):
        audit, rival, names, random = audits(seed)
        sample, settings = audit.sample, audit.settings
        # One set of altered samples serves all the claims on a data set.
        base, theirs = (
            OwnRows(a.sample, settings, Place(sample.models[0].name)) for a in (audit, rival)
        )
        claims = {kind: [] for kind in KINDS}
        for name, reading in zip(
            names, read_claims(dict.fromkeys(names, 0.5), sample, settings), strict=True
        ):
            own, other = (reading.quantity.value(each.right) for each in (base, theirs))
            if not np.isnan(own + other):
                nearby = random.uniform(max(own - 0.1, 0), min(own + 0.1, 1))
                for kind, value in zip(KINDS, (random.random(), nearby, other), strict=False):
                    claims[kind].append([(value, own, reading.quantity)])
                if name in ("recall", "specificity"):
                    claims[PAIR] = [[*chain(*claims[PAIR]), (other, own, reading.quantity)]]
        for (kind, decimals), count in counts.items():
            for together in claims[kind]:
                trials = [
                    Probe(parse(f"{value:.{decimals}f}"), *rest, base) for value, *rest in together
                ]
                found = explain(trials)
                for trial in (trial for trial in trials if trial.differs):
                    count.update(["wrong", *(each.strength for each in found[trial][:1])])
                    count["threshold"] += any(
                        each.causes == ("other_threshold",) for each in found[trial]
                    )
    return counts


def share(count, *outcomes):
    return sum(count[outcome] for outcome in outcomes) / count["wrong"]


if __name__ == "__main__":
    measured = measure(60)
    print("| wrong value | decimals | claims | any cause | threshold | likely+ | near-certain |")
    print("|---|---|---|---|---|---|---|")
    order = ("possible", "likely", "near_certain")
    for (kind, decimals), count in measured.items():
        shares = " | ".join(
            f"{share(count, *of):.1%}" for of in (order, ["threshold"], order[1:], order[2:])
        )
        print(f"| {kind} | {decimals} | {count['wrong']:,} | {shares} |")
