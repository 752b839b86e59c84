"""What `parity demo` audits. CREDIT.md says where the data come from."""

from pathlib import Path

PREDICTIONS = Path(__file__).with_name("breast_cancer.csv")
OPTIONS = {
    "truth": "diagnosis",
    "positive": "malignant",
    "score": ["logistic", "naive_bayes"],
    "title": "Breast cancer diagnosis: two models on held-out cases",
    "data_description": "Breast Cancer Wisconsin (Diagnostic), by Wolberg, Mangasarian, Street "
    "and Street; UCI Machine Learning Repository, CC BY 4.0.",
}
