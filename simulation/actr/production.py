"""A production as data: conditions on buffers, and actions, over constants and variables."""

from collections.abc import Iterable, Mapping
from functools import lru_cache
from typing import NamedTuple, TypeGuard, TypeVar, cast

# What a slot holds: a symbol, a number or nothing.
Value = str | float | None
# A declarative chunk, as its slots in alphabetical order.
Fact = tuple[tuple[str, Value], ...]
Part = TypeVar("Part")


class Call(NamedTuple):
    """A side-effect-free function of two terms, worked out when the rule is matched."""

    function: str
    left: "Term"
    right: "Term"


# A symbol that starts with "=" is a variable.
Term = Value | Call


class Clause(NamedTuple):
    """One slot of one buffer. The slot's name may be a variable too."""

    buffer: str
    slot: str
    value: Term
    # Only a test has any other: "-" for not equal, "<" or ">".
    comparison: str = "="


class Production(NamedTuple):
    tests: tuple[Clause, ...]
    queries: tuple[Clause, ...]
    predicates: tuple[Call, ...]
    writes: tuple[Clause, ...]
    # The clauses for one buffer make up one request.
    requests: tuple[Clause, ...]
    clears: tuple[str, ...]


def fact(**slots: Value) -> Fact:
    return tuple(sorted(slots.items()))


def is_variable(term: Term) -> TypeGuard[str]:
    return isinstance(term, str) and term.startswith("=")


def variables_in(terms: Iterable[Term]) -> list[str]:
    found = []
    for term in terms:
        if isinstance(term, Call):
            found += variables_in((term.left, term.right))
        elif is_variable(term):
            found.append(term)
    return found


def resolved(term: Term, bindings: Mapping[str, Term]) -> Term:
    """The term with every bound variable replaced, through any chain of bindings."""
    if isinstance(term, Call):
        return _resolved_call(term, bindings)
    if isinstance(term, str) and term in bindings:
        return resolved(bindings[term], bindings)
    return term


def _resolved_call(call: Call, bindings: Mapping[str, Term]) -> Call:
    return Call(call.function, resolved(call.left, bindings), resolved(call.right, bindings))


def substituted(production: Production, bindings: Mapping[str, Term]) -> Production:
    def clauses(old: tuple[Clause, ...]) -> tuple[Clause, ...]:
        return tuple(
            Clause(buffer, str(resolved(slot, bindings)), resolved(value, bindings), comparison)
            for buffer, slot, value, comparison in old
        )

    return Production(
        clauses(production.tests),
        clauses(production.queries),
        tuple(_resolved_call(call, bindings) for call in production.predicates),
        clauses(production.writes),
        clauses(production.requests),
        production.clears,
    )


def renamed(production: Production, prefix: str) -> Production:
    """The same rule with each variable named after the slot that binds it, behind a prefix."""
    names: dict[str, Term] = {}
    for dynamic in (False, True):
        places = [
            (f"={prefix}{test.buffer}.{str(names.get(test.slot, test.slot)).lstrip('=')}", value)
            for test in production.tests
            if is_variable(value := test.value)
            and test.comparison == "="
            and is_variable(test.slot) == dynamic
        ]
        for name, variable in sorted(places):
            names.setdefault(variable, name)
    return substituted(production, names)


@lru_cache(maxsize=20_000, typed=True)
def _first_copy(part: object) -> object:
    return part


def _shared(part: Part) -> Part:
    """One copy serves every rule, which leaves the garbage collector far less to walk through."""
    return cast(Part, _first_copy(part))


def canonical(production: Production) -> Production:
    """The one form of all the rules that differ only in variable names and in order."""

    def ordered(clauses: tuple[Clause, ...]) -> tuple[Clause, ...]:
        # A slot with a variable name comes after the slot that binds the name.
        distinct = {_shared(clause) for clause in clauses}
        return _shared(tuple(sorted(distinct, key=lambda c: (is_variable(c.slot), repr(tuple(c))))))

    # Going by way of other names keeps an old name from being taken for a new one.
    named = renamed(renamed(production, "?"), "")
    production = Production(
        ordered(named.tests),
        ordered(named.queries),
        _shared(tuple(sorted({_shared(call) for call in named.predicates}, key=repr))),
        ordered(named.writes),
        ordered(named.requests),
        tuple(sorted(set(named.clears))),
    )
    return _shared(production)
