"""The Python side: every statistic, from the published methods, in NumPy."""

import platform

import numpy as np
import scipy

from parity.engine.classifier import Classifier, Subgroup
from parity.engine.comparisons import compare_groups, compare_models
from parity.engine.review import Review
from parity.model.progress import Progress
from parity.model.readings import Readings
from parity.model.sample import Sample
from parity.model.settings import Settings
from parity.version import __version__


def compute(sample: Sample, settings: Settings, progress: Progress) -> Readings:
    readings = Readings(
        versions={
            "parity": __version__,
            "Python": platform.python_version(),
            "NumPy": np.__version__,
            "SciPy": scipy.__version__,
        }
    )
    models = [Classifier(sample, settings, model) for model in sample.models]
    for whole in models:
        Review(whole, readings, progress).run()
        for grouping in sample.groupings:
            groups = [
                Subgroup(whole, name, grouping.codes == code)
                for code, name in enumerate(grouping.names)
            ]
            for group in groups:
                Review(group, readings, progress).run()
            if sample.detailed and sample.has_curves(whole.model):
                pairs = [(groups[first], groups[second]) for first, second in grouping.pairs]
                compare_groups(pairs, readings, progress)
    compare_models(models, readings, progress)
    return readings
