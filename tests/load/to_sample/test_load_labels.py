"""Which labels are one class, which is positive, and what is missing."""

import numpy as np
import pytest

from parity.load import load
from parity.model.errors import InputError
from parity.model.settings import Settings


def read(truth, pred, site=None, **options):
    if site is not None:
        options["by"] = "site"
    settings = Settings.from_options({"truth": "y", "pred": "p", **options})
    return load({"y": truth, "p": pred, "site": site}, settings)


def labels(sample):
    return [
        [sample.classes[code] for code in codes]
        for codes in (sample.truth, sample.models[0].predicted)
    ]


def warnings(sample):
    return " ".join(map(str, sample.source.warnings))


@pytest.mark.parametrize(
    ("truth", "pred", "expected"),
    [
        ([1, 0], [1.0, -0.0], ["1", "0"]),
        (["1.0", "0.0"], ["1,0", "0"], ["1", "0"]),
        (["1.000e+01", "2", "1e+05"], [10, 2, 100000], ["10", "2", "100000"]),
        (["01", "1", "None"], ["01", "1.0", "None"], ["01", "1", "None"]),
        ([" é", "b\xa0", "c"], ["e\u0301", "b", "\ufeffc"], ["é", "b", "c"]),
        (["Yes", "yes", "NO"], ["YES", "yes", "no"], ["Yes", "Yes", "NO"]),
        (["Cat", "Dog", "Eel"], ["CAT", "DOG", "EEL"], ["Cat", "Dog", "Eel"]),
        ([1, 0], [True, False], ["1", "0"]),
        (["TRUE", "FALSE"], [1, 0], ["TRUE", "FALSE"]),
        (np.float32([0.1, 0.2, 0.3]), [0.1, 0.2, 0.3], ["0.1", "0.2", "0.3"]),
        ([2**70, 2**70 + 1, 0], [2**70, 2**70 + 1, 0], [str(2**70), str(2**70 + 1), "0"]),
        (np.int8([-128, 127, 0]), np.array(["-128", "127", "0"]), ["-128", "127", "0"]),
    ],
)
def test_spellings_of_one_label(truth, pred, expected):
    assert labels(read(truth, pred)) == [expected, expected]


def test_two_cases_in_one_column_need_a_flag():
    mixed = ["a", "A", "b", "c"]
    with pytest.raises(InputError, match=r"'A', 'a'.*--label-case fold.*--label-case keep"):
        read(mixed, mixed)
    assert read(mixed, mixed, label_case="fold").classes == ("A", "b", "c")
    assert read(mixed, mixed, label_case="keep").classes == ("A", "a", "b", "c")


@pytest.mark.parametrize(
    "order", [("-1", "2", "2.5", "10"), ("apple", "Banana", "grade 2", "grade 10", "été")]
)
def test_classes_are_in_natural_order(order):
    assert read(order[::-1], order).classes == order


@pytest.mark.parametrize(
    "pair", [("1", "0"), ("+1", "-1"), ("True", "False"), ("YES", "no"), ("Positive", "Negative")]
)
def test_the_positive_of_a_plain_pair_is_inferred_and_recorded(pair):
    sample = read(pair[::-1], pair[::-1])
    assert sample.classes == pair
    assert f"taken to be {pair[0]!r}" in str(sample.source.steps[-1])


def test_positive_is_matched_as_labels_are():
    assert read(["Good", "Poor"], ["Good", "Poor"], positive=" poor").classes == ("Poor", "Good")
    assert read([1, 2], [1, 2], positive=2.0).classes == ("2", "1")
    assert read([0, 1], [0, 1], positive=0).classes == ("0", "1")


@pytest.mark.parametrize(
    ("truth", "pred", "options", "reason"),
    [
        ([1, 2], [1, 2], {}, "--positive 1 or --positive 2"),
        ("ab", "ab", {"positive": "z"}, "no class 'z'.*The classes are 'a', 'b'"),
        ("abc", "abc", {"positive": "a"}, "--positive is for two classes"),
        ("abc", "abc", {"agreement": True}, "--agreement is for two classes"),
        ("aa", "aa", {}, "only one class, 'a'"),
        ([], [], {}, "no rows"),
        ([0, 1], [0.2, 1.0], {}, "look like scores.*--score p"),
        (["no", "yes"], [0, 1], {}, "shares no label"),
        (["p0", "p1"], ["P0", "P1"], {"label_case": "keep"}, "shares no label.*--label-case fold"),
        (range(50), [0, 1] * 25, {}, "--truth 'y' has 50 different values.*an id"),
        ([0, 1, "y"], [0, 1, "P"], {}, "Row 3 repeats the header"),
        ([0, None, "NA"], [0, 1, 1], {}, r"2 of 3 rows: column 'y' lacks 2 \(rows 2, 3\).*drop"),
        ([None, 1], [0, None], {"missing": "drop"}, "Every row lacks a value"),
        ("abc", "abc", {"prevalence": 0.2}, "a share for each"),
        ("abc", "abc", {"prevalence": "a=0.2,b=0.3"}, "no share for 'c'"),
        ("abc", "abc", {"prevalence": "a=0.2,b=0.3,d=0.1"}, "no class 'd'"),
        ([0, 1], [0, 1], {"prevalence": "0=0.2,1=0.3"}, "must sum to 1"),
    ],
)
def test_refusals(truth, pred, options, reason):
    with pytest.raises(InputError, match=reason):
        read(list(truth), list(pred), **options)


def test_a_class_that_is_only_predicted_is_kept_with_a_warning():
    sample = read(list("aabb"), list("acba"))
    assert labels(sample) == [list("aabb"), list("acba")]
    assert "predicts 'c'" in warnings(sample)


@pytest.mark.parametrize("pred", [[0, 1], [1, 1]])
def test_a_truth_of_one_class_is_allowed_if_predictions_have_the_other(pred):
    sample = read([0, 0], pred)
    assert sample.classes == ("1", "0")
    assert "Every true label is '0'" in warnings(sample)


def test_a_class_whose_rows_were_all_dropped_is_no_class():
    sample = read([0, 1, 2, 1], [0, 1, np.nan, 0], site=list("xyzx"), missing="drop")
    assert labels(sample) == [["0", "1", "1"], ["0", "1", "0"]]
    assert sample.classes == ("1", "0")
    assert sample.groupings[0].labels == ("x", "y")
    assert sample.row_numbers.tolist() == [1, 2, 4]


def test_missing_value_replaces_the_usual_words():
    regions = ["NA", "EU", "AS", "-9.0"]
    sample = read(regions, regions, missing_value="-9", missing="drop")
    assert sample.classes == ("AS", "EU", "NA")


def test_a_column_that_tells_equal_numbers_apart_holds_codes():
    codes = read(["1.1", "1.10", "2", "3"], ["1.10", "1.10", "2", "3"])
    assert labels(codes) == [["1.1", "1.10", "2", "3"], ["1.10", "1.10", "2", "3"]]
    assert read(["1.1", "2.5", "3"], ["1.10", "2.50", "3.00"]).classes == ("1.1", "2.5", "3")


def test_prevalence_follows_the_order_of_the_classes():
    assert read([0, 1], [0, 1], prevalence=0.25).prevalence == (0.25, 0.75)
    assert read([0, 1], [0, 1], prevalence="0=0.25").prevalence == (0.75, 0.25)
    assert read([*"abc"], [*"abc"], prevalence="C=0.5,a=0.1,b=0.2").prevalence == (0.1, 0.2, 0.5)


def test_subgroups_are_cleaned_and_ordered_as_classes_are():
    (grouping,) = read([0, 1, 0, 1], [0, 1, 1, 1], site=[10, "2 ", 2.0, 10]).groupings
    assert grouping.names == ("site=2", "site=10")
    assert grouping.codes.tolist() == [1, 0, 0, 1]
    assert grouping.codes.dtype == np.int32
    with pytest.raises(InputError, match=r"--by 'site' has 4 different values.*an id"):
        read([0, 1, 0, 1], [0, 1, 1, 1], site=[1, 2, 3, 4])
