"""The outputs, as a reader gets them."""

import csv
import json
import re
import shutil

import numpy as np
import pytest
from click.testing import CliRunner
from playwright.sync_api import sync_playwright
from reader import Reading
from support import ROOT, labels, pdf_pages, run_parity, stored

import parity
from parity import engine
from parity.cli import cli
from parity.demo import PREDICTIONS
from parity.model.place import Key
from parity.report.html.document import report_html
from parity.report.text import numbers

MARKUP = '<script>document.title="x"</script><img src="https://example.invalid/a">{{ 7*7 }}'


def invoke(*arguments):
    return CliRunner().invoke(cli, list(map(str, arguments)), catch_exceptions=False)


def text_of(folder):
    html = (folder / "report.html").read_text().partition("</style>")[2]
    return " ".join(re.sub(r"<[^>]+>", " ", html).split())


@pytest.fixture(scope="module")
def review(asah_csv, tmp_path_factory):
    out = tmp_path_factory.mktemp("review")
    done = run_parity(
        *("report", asah_csv, "--truth", "outcome", "--positive", "Poor", "--by", "gender"),
        *("--score", "s100b", "--score", "wfns", "--bootstrap", 30, "--venkatraman", 5),
        *(
            "--assume",
            "few-replicates:bootstrap",
            "--assume",
            "few-replicates:venkatraman",
            "--smooth",
            "--power",
            0.9,
            "--partial-auc",
            "0.8,1",
            "--at-specificity",
            0.9,
        ),
        *("--out", out),
    )
    assert done.returncode == 0, done.stderr
    assert "PASS" in done.stdout
    return out


@pytest.fixture(scope="module")
def digits(tmp_path_factory):
    out = tmp_path_factory.mktemp("digits")
    data = ROOT / "reports" / "examples" / "digits.csv"
    parity.audit(data, truth="digit", proba="logistic_").write(out)
    return out


@pytest.fixture(scope="module")
def browser():
    with sync_playwright() as playwright:
        path = shutil.which("chromium") or shutil.which("chromium-browser")
        quiet = ["--disable-background-networking", "--disable-component-update", "--disable-quic"]
        chromium = playwright.chromium.launch(executable_path=path, args=quiet)
        yield chromium
        chromium.close()


def opened(browser, folder, width):
    page, requests, errors = browser.new_page(viewport={"width": width, "height": 800}), [], []
    page.context.set_offline(True)
    page.on("request", lambda request: requests.append(request.url))
    page.on("console", lambda line: errors.append(line.text))
    page.goto((folder / "report.html").as_uri())
    assert [url for url in requests if not url.startswith("data:")] == [page.url]
    assert errors == []
    return page


def test_page_one_stands_alone(review):
    pages, report_id = pdf_pages(review / "report.pdf"), stored(review)["id"]
    for words in (
        *("PASS", "does not mean that the model is good", "Positive class", "Higher is positive"),
        *("Score ≥ 0.205 (Youden", "Predicted", "Truth", "ROC curve", "No-information rate"),
        *("0.6341 0.6341 26/41 0.4812 to 0.7641 Wilson", "0.6192 to 0.8326", "optimistic"),
    ):
        assert words in pages[0]
    assert "113 rows, taken as independent" in pages[0]
    for number, page in enumerate(pages, 1):
        assert f"Report {report_id}" in page
        assert f"page {number} of {len(pages)}" in page


def test_the_review_has_every_section_and_a_plain_report_does_not(review, tmp_path):
    optional = (
        *("Comparison of models", "Subgroups", "30 replicates", "Binormal", "Venkatraman"),
        *("For a power of 90%", "Partial AUC: over specificity 0.8 to 1", "Other thresholds"),
    )
    always = "Confusion Matrix and Statistics", "Tolerances", "SHA-256", "Signatures"
    printed = " ".join(pdf_pages(review / "report.pdf"))
    assert [words for words in optional + always if words not in printed] == []
    parity.audit(labels(14, 1, 2, 13), truth="truth", pred="pred").write(tmp_path, pdf=False)
    plain = text_of(tmp_path)
    assert [words for words in optional + always if words in plain] == list(always)
    assert "AUC, from labels 0.9000 0.9000" in plain


def test_ten_classes_fit_page_one(digits):
    first, second, *_ = pdf_pages(digits / "report.pdf")
    assert "0 1 2 3 4 5 6 7 8 9 Total" in first
    assert "Macro F1 (F1 of the means)" in first
    assert "Discrimination" in second


def test_a_hundred_classes_are_printed_in_few_pages(tmp_path):
    random = np.random.default_rng(0)
    truth = random.integers(100, size=5000)
    pred = np.where(random.random(5000) < 0.8, truth, random.integers(100, size=5000))
    audit = parity.audit({"t": truth, "p": pred}, truth="t", pred="p")
    audit.write(tmp_path)
    pages = pdf_pages(tmp_path / "report.pdf")
    assert audit.verdict == "pass"
    assert "Classes that are found least often" in pages[0]
    assert len(pages) < 25
    drawn = re.search(r"<title>Confusion matrix.*?</svg>", (tmp_path / "report.html").read_text())
    squares = len(re.findall(r"h-[\d.]+z", drawn[0].partition("Share of the row")[0]))
    assert squares == len(set(zip(truth, pred, strict=True)))


@pytest.mark.parametrize("width", [360, 1200])
@pytest.mark.parametrize("name", ["review", "digits"])
def test_html_works_offline_and_fits_the_screen(browser, request, name, width):
    folder = request.getfixturevalue(name)
    page = opened(browser, folder, width)
    assert page.locator(".verdict .word").first.inner_text() == "PASS"
    assert page.locator("#summary figure path").count() > 2
    assert page.locator("#summary figure svg").first.bounding_box()["width"] > 250
    links = page.locator("nav a")
    for link in links.all()[1:]:
        assert page.locator(f"{link.get_attribute('href')} > h2").inner_text() == link.inner_text()
    assert links.count() == page.locator("h2").count() + 1
    rows = page.locator("#checks details tbody tr")
    assert rows.count() == len(stored(folder)["checks"])
    assert not rows.first.is_visible()
    page.evaluate("document.querySelectorAll('details').forEach(each => each.open = true)")
    assert rows.first.is_visible()
    assert page.evaluate("document.documentElement.scrollWidth") <= width


def test_users_text_stays_text(browser, tmp_path):
    truth = ["=1+1", MARKUP] * 4
    data = {
        "t": truth,
        "</style>": [0.1, 0.9, 0.6, 0.4] * 2,
        "@g": ['a"b', "c\nd"] * 2 + ["+x"] * 4,
    }
    audit = parity.audit(data, truth="t", score="</style>", by="@g", positive=MARKUP, title=MARKUP)
    audit.write(tmp_path)
    assert audit.verdict == "pass"
    page = opened(browser, tmp_path, 360)
    assert page.title() == page.locator("h1").inner_text() == MARKUP
    assert page.locator("script, img").count() == 0
    assert page.evaluate("document.documentElement.scrollWidth") <= 360
    assert "{{ 7*7 }}" in pdf_pages(tmp_path / "report.pdf")[0]
    with (tmp_path / "checks.csv").open(newline="", encoding="utf-8") as file:
        rows = list(csv.DictReader(file))
    assert {row["class"] for row in rows} == {"", "'=1+1", MARKUP}
    assert "'@g=+x" in {row["group"] for row in rows}


def test_results_json_has_the_promised_shape(review):
    results = stored(review)
    assert (results["format"], results["verdict"], results["claims"]) == (2, "pass", [])
    wanted = {"statistic": "sensitivity", "model": "s100b", "group": None, "at": None}
    (check,) = (each for each in results["checks"] if wanted.items() <= each.items())
    promised = {"class": "Poor", "versus": None, "python": 26 / 41, "r": 26 / 41, "status": "match"}
    assert promised.items() <= check.items()
    with (review / "checks.csv").open(newline="") as file:
        assert len(list(csv.DictReader(file))) == len(results["checks"])


def test_infinite_and_undefined_values_survive_storage(tmp_path):
    parity.audit(labels(5, 0, 0, 5), truth="truth", pred="pred").write(tmp_path / "a", pdf=False)
    values = {c["statistic"]: (c["python"], c["r"]) for c in stored(tmp_path / "a")["checks"]}
    assert values["lr_positive"] == ("Inf", "Inf")
    assert values["mcnemar_p_value"] == (None, None)
    assert "There are no errors to compare" in text_of(tmp_path / "a")
    invoke("render", tmp_path / "a" / "results.json", "--out", tmp_path / "b", "--no-pdf")
    assert text_of(tmp_path / "b") == text_of(tmp_path / "a")


def test_a_rendered_report_equals_the_live_one(review, tmp_path):
    done = invoke("render", review / "results.json", "--out", tmp_path, "--no-pdf")
    assert done.exit_code == 0
    for name in ("report.html", "results.json", "checks.csv"):
        assert (tmp_path / name).read_bytes() == (review / name).read_bytes()


@pytest.mark.parametrize(
    "edit",
    [
        lambda results: results["checks"][0].update(python=0.99),
        lambda results: results["checks"][0].update(status="mismatch"),
        lambda results: (
            results["checks"][0].update(python=0.99),
            results["tolerances"]["real"].update(absolute=1),
        ),
        lambda results: results["claims"].append(
            {"name": "auc", "written": "0.99", "claimed": 0.99, "decimals": 2, "python": 0.73}
            | {"status": "match", "causes": [], "basis": "python_and_r"}
        ),
        lambda results: results["checks"].pop(),
        lambda results: results.update(format=3),
        lambda results: results.pop("checks"),
    ],
)
def test_render_refuses_a_pass_that_its_checks_do_not_bear_out(review, tmp_path, edit):
    results = stored(review)
    edit(results)
    (tmp_path / "edited.json").write_text(json.dumps(results))
    done = invoke("render", tmp_path / "edited.json", "--no-pdf")
    assert done.exit_code == 2
    assert not (tmp_path / "report.html").exists()


def test_a_mismatch_exits_1_and_comes_first_with_digits_that_differ(monkeypatch, tmp_path):
    def faulty(*arguments):
        readings = sound(*arguments)
        readings.values[Key("auc", "logistic")] += 1e-10
        return readings

    sound = engine.compute
    monkeypatch.setattr(engine, "compute", faulty)
    options = "--truth", "diagnosis", "--positive", "malignant", "--score", "logistic"
    done = invoke("report", PREDICTIONS, *options, "--out", tmp_path)
    assert done.exit_code == 1
    first, second, *_ = pdf_pages(tmp_path / "report.pdf")
    assert "Python and R differ on 1 of" in first
    assert "PASS" not in first
    python, r = re.search(r"Disagreements .*? AUC logistic (\S+) (\S+)", first + second).groups()
    assert python != r
    assert float(python) == pytest.approx(float(r))


def test_an_undefined_macro_average_is_also_shown_both_other_ways(tmp_path):
    data = {"t": list("aaabbbcc"), "p": list("aabbbaab")}
    parity.audit(data, truth="t", pred="p").write(tmp_path, pdf=False)
    text = text_of(tmp_path).partition("All checks")[0]
    assert "Macro F1 (mean of F1) undefined" in text
    assert "It averages over an undefined class: c." in text
    assert "Mean of F1, undefined left out 0.571" in text
    assert "Mean of F1, undefined as 0 0.381" in text


def test_agreement_wording_leaves_out_predictive_values(tmp_path):
    audit = parity.audit(labels(14, 1, 2, 13), truth="truth", pred="pred", agreement=True)
    audit.write(tmp_path, pdf=False)
    text = text_of(tmp_path)
    assert "Positive percent agreement 0.9333" in text
    assert "Negative percent agreement 0.8667" in text
    assert not re.search("PPV|NPV|Pred Value|Precision|Sensitivity|Specificity", text)


@pytest.mark.parametrize(
    ("value", "kind", "text"),
    [
        (0.0, "p_value", "<\u202f1e−300"),
        (3.2e-17, "p_value", "3.2e−17"),
        (0.00004, "real", "4.0e−5"),
        (-0.0, "real", "0.0000"),
        (12345.0, "exact", "12,345"),
        (0.999975, "real", "0.99997"),
        (1 - 1e-16, "real", "1.0000"),
        (0.99999975, "exact", "0.99999975"),
        (0.9999981234567891, "exact", "0.9999981234567891"),
        (0.20500000000000002, "exact", "0.205"),
    ],
)
def test_numbers(value, kind, text):
    assert numbers.number(value, kind) == text


def test_page_one_has_every_note():
    results = parity.compute(labels(5, 1, 1, 5), truth="truth", pred="pred")._results
    first = Reading(report_html(results, for_pdf=True)).prose
    notes = [text for text, headings in first if headings[:1] == ("Read with care",)]
    assert notes[1:] == [str(each) for each in results.cautions] != []


def test_a_crowded_page_one_keeps_its_warnings_and_headlines(asah, tmp_path):
    asah.loc[0, "ndka"] = np.nan
    audit = parity.compute(
        asah.assign(minus=-asah.age),
        truth="outcome",
        positive="Poor",
        score=["s100b", "wfns", "ndka", "minus"],
        by="gos6",
        missing="drop",
        bootstrap=10,
        assume=["few-replicates", "direction"],
        claims={"s100b": {"auc": 0.9}},
        require="auc>=0.5",
    )
    audit.write(tmp_path)
    first = pdf_pages(tmp_path / "report.pdf")[0]
    assert len(stored(tmp_path)["cautions"]) >= 2
    for words in ("The author states", "NOT MET", "Conclusion.", "Read with care", "DeLong"):
        assert words in first


def test_an_interval_is_credited_to_the_function_that_gives_it():
    def source(level):
        frame = parity.audit(labels(5, 1, 1, 5), truth="truth", pred="pred", level=level).to_frame()
        return frame[frame.statistic == "accuracy_lower"].r_function.item()

    assert (source(0.95), source(0.9)) == ("caret::confusionMatrix", "stats::binom.test")
