"""What is left of a rule's conditions once its variables are tied to slots."""

import math
import sys

from simulation.actr.buffers import Module, Source
from simulation.actr.functions import FUNCTIONS, PREDICATES, calculate, compare
from simulation.actr.notation import written_term
from simulation.actr.production import Value
from simulation.actr.scheduler import ALL_BITS


class Constant(Source):
    def __init__(self, value: Value) -> None:
        super().__init__(written_term(value), 0, 0)
        # Interned, as the modules' own symbols are, so that most tests are settled by identity.
        self.value: Value = sys.intern(value) if isinstance(value, str) else value

    def read(self) -> Value:
        return self.value


class Indirect(Source):
    """A slot or a query whose name is the value of another slot."""

    def __init__(self, module: Module, slot_name: Source, is_query: bool) -> None:
        name = f"{'?' if is_query else ''}{module.name}[{slot_name.name}]"
        super().__init__(name, ALL_BITS, module.volatility)
        self.slots = module.queries if is_query else module.slots
        self.slot_name = slot_name

    def read(self) -> Value:
        name = self.slot_name.read()
        slot = self.slots.get(name) if isinstance(name, str) else None
        return None if slot is None else slot.read()


class Pair(Source):
    def __init__(self, function: str, left: Source, right: Source) -> None:
        name = f"({function} {left.name} {right.name})"
        super().__init__(name, left.bits | right.bits, max(left.volatility, right.volatility))
        self.left = left
        self.right = right


class Computed(Pair):
    def __init__(self, function: str, left: Source, right: Source) -> None:
        super().__init__(function, left, right)
        self.function = FUNCTIONS[function]

    def read(self) -> Value:
        number = self.number()
        return None if math.isnan(number) else number

    def number(self) -> float:
        return calculate(self.function, self.left.number(), self.right.number())


class Check(Pair):
    """A condition. Rules share it, so that it is worked out once in each cycle."""

    def __init__(self, function: str, left: Source, right: Source) -> None:
        super().__init__(function, left, right)
        self.cycle = -1
        self.held = False
        # The check that failed before this one did, in that cycle.
        self.failed_before: Check | None = None

    def holds(self) -> bool:
        raise NotImplementedError


class Equality(Check):
    def __init__(self, comparison: str, left: Source, right: Source) -> None:
        super().__init__(comparison, left, right)
        self.wanted = comparison == "="

    def holds(self) -> bool:
        left, right = self.left.read(), self.right.read()
        if left is right or left is None or right is None:
            return (left is right) == self.wanted
        if isinstance(left, str) and isinstance(right, str):
            return (left == right) == self.wanted
        return (self.left.number() == self.right.number()) == self.wanted


class Filled(Check):
    """The commonest check: that a slot holds something, as it must to bind a variable."""

    def holds(self) -> bool:
        return self.left.read() is not None


class Predicate(Check):
    """A comparison of numbers. It fails on an empty slot, which no variable can bind."""

    def __init__(self, function: str, left: Source, right: Source) -> None:
        super().__init__(function, left, right)
        self.function = PREDICATES[function]

    def holds(self) -> bool:
        return compare(self.function, self.left.number(), self.right.number())


def new_check(comparison: str, left: Source, right: Source) -> Check:
    """The check for a slot test's comparison, or for a predicate's name."""
    if comparison == "-" and isinstance(right, Constant) and right.value is None:
        return Filled(comparison, left, right)
    if comparison == "=" or comparison == "-":
        return Equality(comparison, left, right)
    return Predicate({"<": "below", ">": "above"}.get(comparison, comparison), left, right)
