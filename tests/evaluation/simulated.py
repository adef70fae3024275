"""Per-query values as real runs give them: skewed, and with many ties."""

import numpy as np


def reciprocal_ranks(generator, shape, skill=0.45):
    ranks = generator.geometric(skill, shape)
    return np.where((generator.random(shape) < 0.85) & (ranks <= 10), 1 / ranks, 0)


def recalls(generator, shape, skill=0.8):
    relevant = generator.choice([1, 1, 1, 2, 2, 3, 5], shape)
    return generator.binomial(relevant, skill) / relevant


def null_differences(kind, generator, shape, changed):
    """Between two equally good systems, of which the second answers a share of the queries anew."""
    return (kind(generator, shape) - kind(generator, shape)) * (generator.random(shape) < changed)
