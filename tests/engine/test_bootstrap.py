"""The engine draws R's resamples with no help from R."""

import numpy as np
import pytest
from study_support import anyway

from parity.engine.inference.r_stream import RStream

MARKERS = {"truth": "outcome", "positive": "Poor"}


def resampled_checks(audit):
    frame = audit.to_frame()
    return frame[frame.statistic.str.contains("auc.*_boot_|^s.*ity_boot_|roc_band")]


def test_check_values():
    drawn = np.bincount([1, 5, 1, 9, 10, 4, 2, 10, 1, 8])[1:]
    assert RStream(42).times_drawn(10).tolist() == drawn.tolist()


@pytest.mark.parametrize("seed", [0, 1, -5, 2**31 - 1])
def test_stream_equals_r_at_every_power_of_two(rscript, seed):
    sizes = [n for power in range(18) for n in (2**power, 2**power + 1, 2 ** (power + 1) - 1)]
    printed = rscript(
        f"set.seed({seed}); for (n in c({', '.join(map(str, sizes))})) "
        "cat(sprintf('%.0f ', sum(tabulate(sample.int(n, n, TRUE), n) * as.numeric(1:n) %% 97)));"
        "cat(sprintf('%a ', runif(3)))"
    ).split()
    stream = RStream(seed)
    sums = [int(stream.times_drawn(n) @ (np.arange(1, n + 1) % 97)) for n in sizes]
    assert sums == [int(text) for text in printed[:-3]]
    assert stream.uniforms(3).tolist() == [float.fromhex(text) for text in printed[-3:]]


@pytest.mark.parametrize("seed", range(4))
def test_bounds_equal_r_for_many_seeds(asah, seed):
    options = {"bootstrap": 40, "seed": seed, "stratified": seed % 2 == 0, "partial_auc": (0.8, 1)}
    audit = anyway.audit(asah, score=["s100b", "wfns"], **options, **MARKERS)
    checks = resampled_checks(audit)
    assert audit.verdict == "pass"
    assert list(checks.status) == ["match"] * 22
    assert checks.difference.max() < 1e-12


@pytest.mark.parametrize(
    ("negatives", "positives", "stratified"),
    [(64, 256, True), (32_768, 32_769, True), (65_536, 100, True), (30_000, 2768, False)],
)
def test_bounds_equal_r_around_the_sizes_where_r_changes_method(negatives, positives, stratified):
    truth = np.random.default_rng(1).permutation([0] * negatives + [1] * positives)
    data = {"y": truth, "s": np.random.default_rng(2).normal(truth).round(2)}
    audit = anyway.audit(data, truth="y", score="s", bootstrap=5, stratified=stratified)
    assert audit.verdict == "pass"
    assert set(resampled_checks(audit).status) == {"match"}


def test_one_line_of_r_repeats_a_bound_that_compute_gives_without_r(asah, rscript):
    printed = rscript(
        "r <- pROC::roc(pROC::aSAH$outcome, pROC::aSAH$s100b, levels = c('Good', 'Poor'), "
        "direction = '<'); set.seed(7); cat(sprintf('%a', pROC::ci.auc(r, method = 'bootstrap')))"
    )
    lower, _, upper = map(float.fromhex, printed.split())
    audit = anyway.compute(asah, score="s100b", bootstrap=2000, seed=7, r="/no/such/r", **MARKERS)
    assert audit.value("auc_boot_lower") == pytest.approx(lower, abs=1e-15)
    assert audit.value("auc_boot_upper") == pytest.approx(upper, abs=1e-15)


def test_slow_methods_run_only_on_request(asah):
    def statistics(**options):
        audit = anyway.compute(asah, score=["s100b", "wfns"], **options, **MARKERS)
        return set(audit.to_frame().statistic)

    slow = {"auc_boot_lower", "venkatraman_p_value", "smooth_auc", "power"}
    assert not slow & statistics()
    assert slow <= statistics(bootstrap=5, venkatraman=5, smooth=True, power=0.9)
