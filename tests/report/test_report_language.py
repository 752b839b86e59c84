import re
import tomllib
from collections import Counter

import pandas as pd
import pytest
from report_support import parsed, small_results, with_settings

import parity
from parity.demo import PREDICTIONS
from parity.locale.texts import english_texts, faults
from parity.model.message import message
from parity.model.settings import Settings
from parity.report.html.document import report_html
from parity.report.text.language import LOCALE, TAGS, Words, translations

CHINESE = Words(Settings(lang="zh"))
# Names of people, methods and programs, which Chinese text keeps.
KEPT = """Python Wilson DeLong McNemar Kappa Cohen Matthews Brier Holm Venkatraman Clopper Pearson
Bowker Gorodkin Simel Mercaldo McClish Kolmogorov Smirnov Obuchowski Lieber Wians Vickers Elkin
Welch Hand Till caret pROC logit probit logistic bootstrap optim parity NumPy SciPy yardstick
Wald Fleiss Everitt Tango boot PropCIs Austin Steyerberg Newcombe Emax Hosmer Lemeshow lowess
Spiegelhalter Eavg"""


@pytest.mark.parametrize("lang", sorted(TAGS.keys() - {"en"}))
def test_every_text_is_translated_once_with_its_fields(lang):
    found = list(faults(english_texts(), translations(lang)))
    assert found == [], "`python -m parity.locale` lists these as lines to fill in"
    files = [tomllib.loads(path.read_text("utf-8")) for path in (LOCALE / lang).glob("*.toml")]
    assert [text for text, n in Counter(k for file in files for k in file).items() if n > 1] == []


def test_every_language_on_offer_has_a_tag():
    assert set(Settings.options()["lang"].metavar.split("|")) == set(TAGS)


def test_texts_are_found_in_every_kind_of_source():
    assert {
        "Index of audits",  # a template
        "Classifier audit",  # self.words
        "This class is never predicted.",  # message
        "No-information rate",  # a label
        "Share of rows predicted correctly.",  # a definition
        "Binormal smoothing",  # a family
        "Positive percent agreement",
        "Variances",  # a tolerance
    } <= english_texts().keys()


def test_each_kind_of_fault_is_found():
    texts = {"fine {a}": "here", "absent": "there", "empty": "there", "{a} of {b}": "here"}
    translated = {"fine {a}": "好 {a}", "empty": "", "{a} of {b}": "{a} {c}", "old": "旧"}
    assert list(faults(texts, translated)) == [
        ("missing, from there", "absent"),
        ("missing, from there", "empty"),
        ("its fields differ", "{a} of {b}"),
        ("unused", "old"),
    ]


def test_no_text_has_a_field_that_words_cannot_fill():
    texts = [*english_texts(), *translations("zh").values()]
    assert [text for text in texts if re.search(r"\{\w+[.:!\[]", text)] == []


def test_users_text_is_neither_translated_nor_filled_in():
    assert CHINESE("Report {id}", id="Accuracy {id}") == "报告编号 Accuracy {id}"
    assert CHINESE(message("The sheet {sheet} was read.", sheet="Data")) == "读取的工作表为 Data。"


def test_agreement_has_its_own_terms():
    assert CHINESE("Sensitivity") == "灵敏度"
    assert Words(Settings(lang="zh", agreement=True))("Sensitivity") == "阳性符合率"


def test_an_unknown_language_in_stored_results_gives_english():
    page = parsed(report_html(with_settings(small_results(), lang="../zh")))
    assert (page.get("lang"), page.find(".//h1").text) == ("en", "Classifier audit")


@pytest.fixture(scope="module")
def results():
    cases = pd.read_csv(PREDICTIONS).rename(columns={"logistic": "甲", "naive_bayes": "乙"})
    cases["诊断"] = cases["diagnosis"].map({"malignant": "恶性", "benign": "良性"})
    cases["中心"] = ["北京", "上海"] * (len(cases) // 2)
    options = {"truth": "诊断", "positive": "恶性", "score": ["甲", "乙"], "by": "中心"}
    return parity.audit(cases, **options, bootstrap=100, smooth=True, lang="zh")._results


def test_no_english_is_left_in_the_headings_tables_and_notes(results):
    page = parsed(report_html(results, for_pdf=True))
    shown = [
        "".join(element.itertext())
        for path in ("h1", "h2", "h3", "th", "li", "dt", "dd", "figcaption", "{*}text")
        for element in page.iterfind(f".//{path}")
    ]
    shown += [" ".join(p.itertext()) for p in page.iter("p") if p.get("class") != "subject"]
    shown = [text for text in shown if not text.startswith("文献")]
    # Not words: R's functions, file names and a check's place.
    prose = re.sub(
        r"--\w+ \w+|[a-zA-Z]\w*(::|[._=])[\w.:=]+|[0-9a-f]{12}", "", " ".join(shown), flags=re.A
    )
    assert len(shown) > 300
    left = set(re.findall(r"[A-Za-z]{4,}", prose)) - set(KEPT.split())
    assert {word: re.search(f".{{0,30}}{word}.{{0,30}}", prose)[0] for word in left} == {}


def test_the_language_changes_no_number_and_none_of_what_r_printed(results):
    chinese, english = (parsed(report_html(with_settings(results, lang=x))) for x in ("zh", "en"))

    def figures(page):
        cells = [cell for cell in page.iter("td") if "number" in cell.get("class", "").split()]
        return [re.findall(r"[\d.,e−]*\d", "".join(cell.itertext())) for cell in cells]

    assert figures(chinese) == figures(english) != []
    printed = ["".join(pre.itertext()).strip() for pre in chinese.iter("pre")]
    assert len(results.r_printouts) == 4
    for printout in results.r_printouts:
        assert printout.text.strip() in printed
