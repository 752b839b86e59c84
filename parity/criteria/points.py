"""Under which condition a criterion holds: an operating point, a prevalence, or as sampled."""

from collections.abc import Sequence

from parity.catalogue import STATISTICS
from parity.catalogue.row import Statistic
from parity.criteria.places import Brackets, listed
from parity.criteria.syntax import refusal
from parity.model.place import APPARENT, At, Key
from parity.model.values import THRESHOLD_RULES

AS_SAMPLED = "sample"
# Their plain values are already those at a stated prevalence.
BY_BAYES_RULE = {"ppv", "npv", "point_ppv", "point_npv", "prevalence"}
DEPEND_ON_PREVALENCE = {
    (row.measure, row.average)
    for row in STATISTICS.values()
    if row.at_prevalence and row.measure not in BY_BAYES_RULE
}


def at_point(brackets: Brackets, keys: Sequence[Key], row: Statistic) -> list[Key]:
    """The keys at the point that is named. Without one, those that the report leads with."""
    text, stated = brackets.text, brackets.layout.at_prevalence
    typed = brackets.places.get("at", "")
    if typed == AS_SAMPLED and stated and row.measure in BY_BAYES_RULE:
        raise refusal(
            text,
            "it follows --prevalence. For the sample's own value, judge precision[at=sample] or "
            "negative_precision[at=sample].",
        )
    plain = [key for key in keys if key.at is None or key.at.kind == "grade"]
    if typed in THRESHOLD_RULES:
        return _cross_validated(brackets, plain, typed)
    points = [key.at for key in keys if key.at and key.at.kind not in (*THRESHOLD_RULES, "grade")]
    if typed is None:
        found = [key for key in keys if key.at in points and key.at != APPARENT]
    elif typed in ("", AS_SAMPLED):
        found = plain
    else:
        point = (
            stated
            if typed == "prevalence"
            else At.read("=".join(map(str.strip, typed.split("=", 1))))
        )
        found = [key for key in keys if key.at and key.at == point]
    if not found:
        mend = f"give at= one of {listed(map(str, points))}" if points else "remove at="
        raise refusal(text, f"this audit has no such point. To mend it, {mend}.")
    if not stated or typed == AS_SAMPLED or (row.measure, row.average) not in DEPEND_ON_PREVALENCE:
        return found
    reweighted = [key._replace(at=stated) for key in found]
    if any(key.at not in (None, stated) for key in found) or not {*reweighted} <= {*keys}:
        raise refusal(
            text,
            "it depends on the prevalence, and cannot be had here at the stated one. To judge it "
            f"as sampled, {'remove --prevalence' if typed != '' else 'add [at=sample]'}.",
        )
    return reweighted


def _cross_validated(brackets: Brackets, plain: list[Key], rule: str) -> list[Key]:
    """The curve's best point flatters: it was chosen on the rows that it is measured on."""
    rules = {model.name: model.threshold for model in brackets.layout.models}
    models = {name for key in plain for name in (key.model, key.versus) if name in rules}
    if not plain or any(rules[name] != rule for name in models) or brackets.layout.prevalence:
        raise refusal(
            brackets.text,
            f"the point {rule} is chosen on these rows, so its values flatter. Give --threshold "
            f"{rule} and remove at= to judge the cross-validated value, or then write "
            "[at=apparent].",
        )
    return plain
