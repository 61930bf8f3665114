"""The tree learner against C4.5's definition, worked out the slow way."""

import math
import random
from collections import Counter
from itertools import pairwise

import pytest

from simulation.players.navigation.tree import Grower, expected_errors


def entropy(labels):
    return -sum(n / len(labels) * math.log2(n / len(labels)) for n in Counter(labels).values())


def best_split(rows, index):
    options = []
    for below, above in pairwise(sorted({values[index] for values, _ in rows})):
        sides = [values[index] > below for values, _ in rows]
        parts = [[r[1] for r, s in zip(rows, sides, strict=True) if s == side] for side in (0, 1)]
        if min(map(len, parts)) >= 2:
            left = sum(len(part) * entropy(part) for part in parts) / len(rows)
            gain = round(entropy([label for _, label in rows]) - left, 11)
            options.append((gain, (below + above) / 2, entropy(sides)))
    gain, threshold, spread = max(options, key=lambda option: option[0], default=(0, 0, 1))
    gain -= math.log2(max(1, len(options))) / len(rows)
    return gain, round(gain / spread, 9), index, threshold


def slow_tree(rows):
    """A label or (input, threshold, low, high), and the errors expected of it."""
    label, most = max(sorted(Counter(label for _, label in rows).items()), key=lambda x: x[1])
    leaf = label, expected_errors(len(rows), len(rows) - most)
    splits = [s for index in range(len(rows[0][0])) if (s := best_split(rows, index))[0] > 1e-9]
    if not splits:
        return leaf
    mean_gain = sum(split[0] for split in splits) / len(splits)
    *_, index, threshold = max((s for s in splits if s[0] >= mean_gain - 1e-9), key=lambda s: s[1])
    low, low_errors = slow_tree([row for row in rows if row[0][index] <= threshold])
    high, high_errors = slow_tree([row for row in rows if row[0][index] > threshold])
    if leaf[1] <= low_errors + high_errors + 0.1:
        return leaf
    return (index, math.floor(threshold), low, high), low_errors + high_errors


def plain(node):
    if node.input < 0:
        return node.label
    return node.input, node.threshold, plain(node.low), plain(node.high)


@pytest.mark.parametrize("seed", range(8))
def test_the_tree_is_the_one_that_the_definition_gives(seed):
    chance = random.Random(seed)
    values = [[chance.randint(-n, n) for n in (1, 6, 0, 25)] for _ in range(150)]
    grower = Grower(values)
    for noise in (0, 0.25):
        labels = [
            chance.randrange(4) if chance.random() < noise else (a * b > 1) + 2 * (d > 2 * b)
            for a, b, _, d in values
        ]
        expected, _ = slow_tree(list(zip(values, labels, strict=True)))
        assert isinstance(expected, tuple)
        assert plain(grower.tree(labels)) == expected


def test_a_threshold_lies_midway():
    tree = Grower([[-10], [-10], [-10], [-1], [-1], [-1]]).tree([2, 2, 2, 1, 1, 1])
    assert [tree.predict([value]) for value in (-6, -5)] == [2, 1]


def test_a_leaf_without_errors_is_still_expected_to_make_some():
    assert [round(expected_errors(rows, 0) / rows, 3) for rows in (1, 6, 9)] == [0.75, 0.206, 0.143]
