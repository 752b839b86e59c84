"""The commonest confusions, and the misclassified rows."""

import pandas as pd
import pytest

import parity

PETS = pd.DataFrame(
    [
        ("a", 0, 0.8, 0.1, 0.1),
        ("b", 0, 0.3, 0.6, 0.1),
        ("c", None, 0.3, 0.6, 0.1),
        ("d", 0, 0.05, 0.9, 0.05),
        ("e", 1, 0.1, 0.7, 0.2),
        ("f", 2, 0.7, 0.1, 0.2),
        ("g", 2, 0.1, 0.1, 0.8),
    ],
    columns=["id", "pet", "p_0", "p_1", "p_2"],
)


@pytest.fixture(scope="module")
def pets():
    names = {0: "cat", 1: "dog"}
    return parity.compute(PETS, truth="pet", proba="p_", names=names, carry="id", missing="drop")


def test_confusions_come_commonest_first(pets):
    assert pets.confusions().to_numpy().tolist() == [
        ["p", "cat", "dog", 2, 2 / 3],
        ["p", "2", "cat", 1, 0.5],
    ]


def test_errors_come_most_confident_first_and_lead_back_to_the_data(pets):
    errors = pets.errors()
    assert list(errors.confidence) == [0.9, 0.7, 0.6]
    assert list(errors.id) == list(PETS.iloc[errors.index].id) == ["d", "f", "b"]
    assert list(errors.prediction) == ["dog", "cat", "dog"]


def test_a_score_that_is_no_probability_is_confident_by_its_distance_from_the_threshold():
    options = {"truth": [1, 1, 1, 0, 0, 0], "score": [1, 2, 14, 9, 20, 30], "direction": "lower"}
    errors = parity.compute(**options, threshold=10).errors()
    assert errors.confidence.to_dict() == {2: 4, 3: 1}


def test_a_matrix_has_confusions_and_no_rows():
    audit = parity.compute(matrix=[[5, 1], [2, 7]], rows="truth", positive=2)
    assert list(audit.confusions().rows) == [2, 1]
    with pytest.raises(KeyError, match="has no rows"):
        audit.errors()
