"""--previous: this audit beside an earlier one."""

import json
import shutil

import pandas as pd
import pytest
from sklearn.metrics import roc_auc_score
from support import RELEASED, command, labels, multiclass, scored, stored

import parity

BEFORE, NOW = pd.DataFrame(scored(60, 1)), pd.DataFrame(scored(80, 2))
RISK = {"truth": "truth", "score": "risk"}


def changes(audit):
    return {(each.model, each.statistic): each for each in audit._results.previous.changes}


def test_the_change_is_printed_stored_and_judged(tmp_path):
    parity.audit(BEFORE, **RISK).write(tmp_path / "before", pdf=False)
    NOW.to_csv(tmp_path / "now.csv", index=False)
    before, now = (roc_auc_score(data.truth == "yes", data.risk) for data in (BEFORE, NOW))
    earlier, out = tmp_path / "before" / "results.json", tmp_path / "now"
    options = "--truth", "truth", "--score", "risk", "--no-pdf", "--previous", earlier
    options += "--require", f"change(auc)>={now - before - 0.001}", "--threshold", "0.5"
    done = command("report", tmp_path / "now.csv", *options, "--out", out)
    assert done.exit_code == 0
    lines = [" ".join(line.split()) for line in done.output.splitlines()]
    assert f"AUC {before:.4f} {now:.4f} {now - before:+.4f}" in lines
    assert "settings differ" not in done.output
    assert (
        command("report", out / "audit.toml", "--require", "abs(change(auc))<1e-9").exit_code == 1
    )

    refused = command("report", tmp_path / "now.csv", *options, "--out", earlier.parent)
    assert (refused.exit_code, "would replace the earlier audit" in refused.output) == (2, True)
    shutil.rmtree(earlier.parent)
    assert f"{now - before:+.4f}" in command("render", out / "results.json", "--no-pdf").output
    forged = stored(out)
    forged["previous"]["changes"][0]["python"] = 0.5
    (out / "results.json").write_text(json.dumps(forged))
    assert "changed after the audit" in command("render", out / "results.json").output


def test_released_results_are_read_and_other_settings_are_named():
    audit = parity.compute(RELEASED / "audit.toml", previous=RELEASED / "results.json")
    assert audit._results.previous.other_settings == ()
    assert audit._results.previous.same_data
    assert [each.python for each in changes(audit).values()] == pytest.approx(
        [0] * len(changes(audit)), abs=1e-7
    )
    audit = parity.compute(
        RELEASED / "audit.toml",
        previous=RELEASED / "results.json",
        level=0.8,
        threshold=0.25,
        title="Another",
        seed=7,
    )
    [told] = (text for text in audit.warnings if "settings differ" in text)
    assert told.endswith(": --threshold 5.0 → 0.25.")
    assert [each.name for each in audit._results.previous.other_settings] == [
        "threshold",
        "level",
        "seed",
    ]


def test_models_are_paired_by_name_and_an_only_model_with_its_successors():
    both = parity.compute(BEFORE, truth="truth", score=["marker", "risk"])
    audit = parity.compute(
        NOW.assign(new=NOW.risk), truth="truth", score=["risk", "new"], previous=both
    )
    assert changes(audit)["risk", "auc"].before == both.value("auc", model="risk")
    assert changes(audit)["risk", "auc"].lower_before == both.value("auc_lower", model="risk")
    assert any("no model named 'new'" in text for text in audit.warnings)
    audit = parity.compute(
        NOW, truth="truth", score="marker", previous=parity.compute(BEFORE, **RISK)
    )
    assert changes(audit)["marker", "auc"].model_before == "risk"
    with pytest.raises(parity.InputError, match="none of this one's models"):
        parity.compute(NOW.assign(new=NOW.risk), truth="truth", score="new", previous=both)


def test_the_other_classs_sensitivity_is_never_set_beside_this_ones():
    columns = {"truth": "truth", "pred": "pred"}
    earlier = parity.compute(labels(8, 2, 12, 21), **columns, positive="no")
    audit = parity.compute(labels(8, 2, 12, 21), **columns, previous=earlier)
    assert ("pred", "sensitivity") not in changes(audit)
    assert any("--positive no → yes" in text for text in audit.warnings)
    recoded = parity.compute(truth=[1, 1, 0, 0], pred=[1, 0, 0, 0], previous=audit)
    assert changes(recoded)["pred", "sensitivity"].python == pytest.approx(0.5 - 0.8)


def test_many_classes_get_their_own_headline():
    earlier = parity.compute(multiclass("abc", 5), truth="truth", proba="p_")
    audit = parity.compute(multiclass("abc", 9), truth="truth", proba="p_", previous=earlier)
    assert changes(audit)["p", "macro_f1"].python == audit.value("macro_f1") - earlier.value(
        "macro_f1"
    )


def test_a_change_from_a_value_that_r_never_saw_is_not_met():
    earlier = parity.compute(BEFORE, **RISK)
    audit = parity.audit(NOW, **RISK, previous=earlier, require="change(error_rate)<0.9")
    assert (audit.verdict, audit.criteria_verdict) == ("pass", "incomplete")
    change = earlier.value("accuracy") - audit.value("accuracy")
    assert audit.to_frame("criteria").python[0] == pytest.approx(change)


def test_any_measure_and_scope_has_a_change():
    earlier = parity.compute(BEFORE, **RISK, by="site")
    criteria = "change(gini)>0", "change(auc[site=South])>0", "change(fpr_upper)[site!=South]<0"
    audit = parity.compute(NOW, **RISK, by="site", previous=earlier, require=criteria)

    def rise(rows):
        now, before = (roc_auc_score(x.truth == "yes", x.risk) for x in map(rows, (NOW, BEFORE)))
        return now - before

    now, before = (each.value("specificity_lower", group="North") for each in (audit, earlier))
    assert list(audit.to_frame("criteria").python) == pytest.approx(
        [2 * rise(lambda x: x), rise(lambda x: x[x.site == "South"]), before - now]
    )
    more = NOW.assign(site=NOW.site.where(NOW.index < 60, "East"))
    with pytest.raises(parity.InputError, match="hold no auc for risk, site=East"):
        parity.compute(more, **RISK, by="site", previous=earlier, require="change(auc[site=*])>0")


def test_a_change_that_a_setting_could_make_is_a_doubt():
    options = RISK | {"previous": parity.compute(BEFORE, **RISK), "threshold": 0.3}
    assert parity.compute(NOW, **options, require="change(auc)>0").criteria_verdict
    with pytest.raises(parity.InputError, match=r"threshold 0\.5 → 0\.3") as stop:
        parity.compute(NOW, **options, require="change(recall)>=0")
    [doubt] = stop.value.doubts
    assert doubt.remedies[0].option == "assume='other-settings'"
    audit = parity.compute(NOW, **options, require="change(recall)>=0", assume=doubt.code)
    assert "Assumed: The change since the earlier audit is meant" in audit._repr_html_()


@pytest.mark.parametrize(
    ("name", "told"), [("none.json", "Cannot read"), ("cases.csv", "not a whole")]
)
def test_what_is_no_results_file_is_refused(name, told):
    with pytest.raises(parity.InputError, match=told):
        parity.compute(NOW, **RISK, previous=RELEASED / name)


def test_a_change_at_the_stated_prevalence_has_a_name_of_its_own(tmp_path):
    parity.compute(BEFORE, **RISK, prevalence=0.1).write(tmp_path, pdf=False)
    audit = parity.compute(NOW, **RISK, prevalence=0.1, previous=tmp_path / "results.json")
    audit.write(tmp_path / "now", pdf=False)
    page = (tmp_path / "now" / "report.html").read_text()
    section = page.partition('<section id="change"')[2].partition("</section>")[0]
    assert "Calibration intercept at the stated prevalence" in section
    assert "gains and lift are at the sample" in page
    assert "net benefit were also reweighted" in page


def test_only_like_is_held_against_like(tmp_path):
    called = {"called": lambda rows: rows.risk.gt(0.5).map({True: "yes", False: "no"})}
    parity.compute(BEFORE.assign(**called), truth="truth", pred="called").write(tmp_path, pdf=False)
    now = NOW.assign(nurse=called["called"])
    audit = parity.compute(now, **RISK, comparator="nurse", previous=tmp_path / "results.json")
    assert {model for model, _ in changes(audit)} == {"risk"}
    assert {("risk", "auc"), ("risk", "f1")} & {*changes(audit)} == {("risk", "f1")}


def test_graded_classes_bring_their_weighted_kappa(tmp_path):
    data, options = {"t": [*"abcabc"], "p": [*"abcbba"]}, {"truth": "t", "ordered": "a,b,c"}
    parity.compute(data, pred="p", **options).write(tmp_path, pdf=False)
    audit = parity.compute(data, pred="p", **options, previous=tmp_path / "results.json")
    assert changes(audit)["p", "kappa_quadratic"].python == 0
