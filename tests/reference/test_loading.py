"""The workers load caret without its imports for training and plots."""

from support import labels

import parity
from parity.reference.bridge.worker import Worker


def test_caret_comes_without_its_training_packages(runtime):
    worker = Worker(runtime)
    try:
        assert worker.call("bridge_load", 60, packages=["caret"])["failed"] == []
        loaded = set(worker.call("loadedNamespaces", 60))
    finally:
        worker.close()
    assert "caret" in loaded
    assert not loaded & {"recipes", "ggplot2", "lattice"}


def test_it_prints_what_the_whole_package_prints(rscript):
    audit = parity.audit(labels(26, 15, 14, 58), truth="truth", pred="pred")
    whole = rscript(
        """classes <- c("yes", "no")
        counts <- matrix(c(26, 15, 14, 58), 2, dimnames = list(Prediction = classes,
                                                               Reference = classes))
        print(caret::confusionMatrix(as.table(counts), mode = "everything"))"""
    )
    assert whole.split() in [each.text.split() for each in audit._results.r_printouts]
