"""A decision tree over whole numbers, grown and pruned as C4.5 does (Quinlan, 1993).

The models' results depend on C4.5's gain ratio, its charge for choosing a threshold and its
pessimistic pruning. scikit-learn's trees have none of the three.
"""

import math
from typing import Final

import numpy as np

LEAST_ROWS_A_SIDE: Final = 2
CONFIDENCE: Final = 0.25
_Z: Final = 0.6745
_PRUNING_SLACK: Final = 0.1
# Gains are summed row by row, so equal ones can differ in their last bits.
_TIE: Final = 1e-7


class Node:
    """A leaf, or else a fork: rows whose `input` is at most `threshold` go to `low`."""

    def __init__(self, label: int, errors: float) -> None:
        self.label = label
        # How many errors its leaves are expected to make, on as many new rows as it was grown on.
        self.errors = errors
        self.input = -1
        self.threshold = 0
        self.low: Node | None = None
        self.high: Node | None = None

    def predict(self, values: list[int]) -> int:
        node = self
        while node.input >= 0:
            child = node.low if values[node.input] <= node.threshold else node.high
            assert child is not None
            node = child
        return node.label


class Tally:
    """One label's rows at the node being split, and how many of them a scan has passed."""

    def __init__(self) -> None:
        self.rows = 0
        self.passed = 0


class Row:
    def __init__(self, values: list[int]) -> None:
        self.values = values
        self.tally = Tally()
        self.goes_low = False


class Split:
    def __init__(self, index: int, low_rows: int, gain: float, ratio: float) -> None:
        self.input = index
        self.low_rows = low_rows
        self.gain = gain
        self.ratio = ratio


class Grower:
    """Sorts the rows once, and grows a tree for each way of labelling them."""

    def __init__(self, values: list[list[int]]) -> None:
        self._rows = [Row(row) for row in values]
        orders = np.argsort(np.array(values), axis=0, kind="stable").T.tolist() if values else []
        self._sorted: list[list[Row]] = [[self._rows[at] for at in order] for order in orders]
        # n log n, in which entropies are sums.
        self._bits = [0.0] + [n * math.log2(n) for n in range(1, len(values) + 2)]
        self._steps = [self._bits[n + 1] - self._bits[n] for n in range(len(values) + 1)]
        self._tallies: list[Tally] = []

    def tree(self, labels: list[int]) -> Node:
        """Labels count from 0. Ties go to the first input, threshold or label."""
        if not labels:
            return Node(0, 0.0)
        self._tallies = [Tally() for _ in range(max(labels) + 1)]
        for row, label in zip(self._rows, labels, strict=True):
            row.tally = self._tallies[label]
        return self._grow(self._rows, self._sorted.copy())

    def _grow(self, rows: list[Row], columns: list[list[Row]]) -> Node:
        """`columns` has the rows in the order of each input, or none if it cannot split them."""
        for tally in self._tallies:
            tally.rows = 0
        for row in rows:
            row.tally.rows += 1
        counts = [tally.rows for tally in self._tallies]
        most = max(counts)
        node = Node(counts.index(most), expected_errors(len(rows), len(rows) - most))
        split = self._best_split(columns) if most < len(rows) else None
        if split is None:
            return node
        ordered = columns[split.input]
        low_rows, high_rows = ordered[: split.low_rows], ordered[split.low_rows :]
        low_columns, high_columns = _divide(columns, low_rows, high_rows)
        low, high = self._grow(low_rows, low_columns), self._grow(high_rows, high_columns)
        if node.errors > low.errors + high.errors + _PRUNING_SLACK:
            node.errors = low.errors + high.errors
            node.input = split.input
            below, above = low_rows[-1].values, high_rows[0].values
            node.threshold = (below[split.input] + above[split.input]) // 2
            node.low = low
            node.high = high
        return node

    def _best_split(self, columns: list[list[Row]]) -> Split | None:
        present = [tally for tally in self._tallies if tally.rows]
        splits: list[Split] = []
        for index, rows in enumerate(columns):
            if not rows or rows[0].values[index] == rows[-1].values[index]:
                columns[index] = []
            elif split := self._best_threshold(index, rows, present):
                splits.append(split)
        best: Split | None = None
        mean_gain = sum([split.gain for split in splits]) / max(1, len(splits))
        for split in splits:
            if split.gain >= mean_gain - _TIE and (best is None or split.ratio > best.ratio + _TIE):
                best = split
        return best

    def _best_threshold(self, index: int, rows: list[Row], present: list[Tally]) -> Split | None:
        """Gains here are in bits for all the node's rows together."""
        bits, steps, count = self._bits, self._steps, len(rows)
        for tally in present:
            tally.passed = 0
        purity_gained, best_gain, best_low, thresholds = 0.0, -1.0, 0, 0
        previous = 0
        for low, row in enumerate(rows):
            value = row.values[index]
            if value != previous and LEAST_ROWS_A_SIDE <= low <= count - LEAST_ROWS_A_SIDE:
                thresholds += 1
                gain = purity_gained + bits[count] - bits[low] - bits[count - low]
                if gain > best_gain + _TIE:
                    best_gain = gain
                    best_low = low
            tally = row.tally
            purity_gained += steps[tally.passed] - steps[tally.rows - tally.passed - 1]
            tally.passed += 1
            previous = value
        gain = best_gain - math.log2(max(1, thresholds))
        if gain <= _TIE:
            return None
        split_bits = bits[count] - bits[best_low] - bits[count - best_low]
        return Split(index, best_low, gain, gain / split_bits)


def _divide(
    columns: list[list[Row]], low_rows: list[Row], high_rows: list[Row]
) -> tuple[list[list[Row]], list[list[Row]]]:
    """Empties `columns`, so that a deep tree does not hold its rows once for each level."""
    for row in low_rows:
        row.goes_low = True
    for row in high_rows:
        row.goes_low = False
    low = [[row for row in rows if row.goes_low] for rows in columns]
    high = [[row for row in rows if not row.goes_low] for rows in columns]
    columns.clear()
    return low, high


def expected_errors(rows: int, errors: int) -> float:
    """The upper confidence limit of a leaf's errors."""
    if errors == 0:
        return rows * (1 - math.pow(CONFIDENCE, 1 / rows))
    share, slack = (errors + 0.5) / rows, _Z * _Z / rows
    spread = _Z * math.sqrt(share * (1 - share) / rows + slack / (4 * rows))
    return rows * (share + slack / 2 + spread) / (1 + slack)
