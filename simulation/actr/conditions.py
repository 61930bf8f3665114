"""What is left of a rule's conditions once its variables are tied to slots."""

from typing import Final

from simulation.actr.buffers import Module, Source
from simulation.actr.functions import FUNCTIONS, PREDICATES
from simulation.actr.notation import written_term
from simulation.actr.production import Value

ALL_BITS: Final = -1


class Constant(Source):
    def __init__(self, value: Value) -> None:
        super().__init__(written_term(value), 0, 0)
        self.value = value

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
        left, right = self.left.read(), self.right.read()
        if isinstance(left, float) and isinstance(right, float):
            return self.function(left, right)
        return None


class Check(Pair):
    """A condition. Rules share it, so that it is worked out once in each cycle."""

    def __init__(self, function: str, left: Source, right: Source) -> None:
        super().__init__(function, left, right)
        self.cycle = -1
        self.held = False

    def holds(self) -> bool:
        raise NotImplementedError


class Equality(Check):
    def __init__(self, comparison: str, left: Source, right: Source) -> None:
        super().__init__(comparison, left, right)
        self.wanted = comparison == "="

    def holds(self) -> bool:
        left, right = self.left.read(), self.right.read()
        return (left is right or left == right) == self.wanted


class Predicate(Check):
    """A comparison of numbers. It fails on an empty slot, which no variable can bind."""

    def __init__(self, function: str, left: Source, right: Source) -> None:
        super().__init__(function, left, right)
        self.function = PREDICATES[function]

    def holds(self) -> bool:
        left, right = self.left.read(), self.right.read()
        return isinstance(left, float) and isinstance(right, float) and self.function(left, right)


def new_check(comparison: str, left: Source, right: Source) -> Check:
    """The check for a slot test's comparison, or for a predicate's name."""
    if comparison == "=" or comparison == "-":
        return Equality(comparison, left, right)
    return Predicate({"<": "below", ">": "above"}.get(comparison, comparison), left, right)
