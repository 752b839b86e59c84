"""How often a random wrong value gets a cause. Prints the table in docs/claims.md.

PYTHONPATH=.:tests python tests/claims/chance_rates.py
"""

from collections import Counter

import numpy as np
from claim_support import Audited, many_classes, two_classes

BINARY = ("accuracy", "recall", "specificity", "precision", "f1", "kappa", "auc", "pr_auc")
MULTICLASS = ("accuracy", "macro_precision", "macro_recall", "macro_f1", "balanced_accuracy", "auc")
DECIMALS = (1, 2, 3, 4, 6)
KINDS = ("anywhere", "nearby", "other model")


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
        halves = dict.fromkeys(names, 0.5)
        for own, other in zip(audit.judge(halves), rival.judge(halves), strict=True):
            if own.python is None or other.python is None:
                continue
            nearby = random.uniform(max(own.python - 0.1, 0), min(own.python + 0.1, 1))
            for kind, value in zip(KINDS, (random.random(), nearby, other.python), strict=True):
                for decimals in DECIMALS:
                    claim = audit.one(own.name, f"{value:.{decimals}f}")
                    if claim.status == "mismatch":
                        strengths = {each.strength for each in claim.explanations[:1]}
                        counts[kind, decimals].update(["wrong", *strengths])
    return counts


def share(count, *strengths):
    return sum(count[strength] for strength in strengths) / count["wrong"]


if __name__ == "__main__":
    measured = measure(150)
    print("| wrong value | decimals | claims | any cause | likely or more | near-certain |")
    print("|---|---|---|---|---|---|")
    for (kind, decimals), count in measured.items():
        order = ("possible", "likely", "near_certain")
        shares = " | ".join(f"{share(count, *order[at:]):.1%}" for at in range(3))
        print(f"| {kind} | {decimals} | {count['wrong']:,} | {shares} |")
