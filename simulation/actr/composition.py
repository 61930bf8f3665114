"""Production compilation: one rule that does what two did in succession.

Each buffer that either rule touches must permit the pair, by the rules for its kind, which
follow Lisp ACT-R 7.27 (Taatgen and Anderson, 2002).
"""

from functools import lru_cache
from typing import NamedTuple

from simulation.actr.kinds import HARVESTED, KINDS, Kind
from simulation.actr.production import (
    Call,
    Clause,
    Fact,
    Production,
    Term,
    canonical,
    is_variable,
    renamed,
    resolved,
    substituted,
    variables_in,
)

Clauses = tuple[Clause, ...]


class ForbiddenError(Exception):
    """No single rule can stand for this pair."""


class Use(NamedTuple):
    """What one rule does with one buffer."""

    tests: Clauses
    queries: Clauses
    writes: Clauses
    requests: Clauses

    def asks(self) -> set[tuple[str, Term]]:
        return {(query.slot, query.value) for query in self.queries}


class Bindings(dict[str, Term]):
    """What the variables of the two rules must be for the one to follow the other."""

    def unify(self, one: Term, other: Term) -> None:
        one, other = resolved(one, self), resolved(other, self)
        if one == other:
            return
        for variable, term in ((one, other), (other, one)):
            if is_variable(variable) and variable not in variables_in([term]):
                self[variable] = term
                return
        raise ForbiddenError

    def match(self, clauses: Clauses, slots: dict[str, Term]) -> None:
        for clause in clauses:
            self.unify(clause.value, slots.get(str(resolved(clause.slot, self))))


# The same pairs come up in every model of a population, and the answer depends on nothing else.
@lru_cache(maxsize=20_000)
def compose(first: Production, second: Production, retrieved: Fact | None) -> Production | None:
    """The pair as one rule, or None. `retrieved` is the fact that the second rule saw."""
    if not (_eligible(first) and _eligible(second)):
        return None
    first, second = renamed(first, "1"), renamed(second, "2")
    bindings = Bindings()
    try:
        uses = [
            _merged(buffer, _use(first, buffer), _use(second, buffer), retrieved, bindings)
            for buffer in KINDS
        ]
        tests = tuple(test for use in uses for test in use.tests)
        _pool(tests, bindings)
    except ForbiddenError:
        return None
    both = Production(
        tests,
        tuple(query for use in uses for query in use.queries),
        first.predicates + second.predicates,
        tuple(write for use in uses for write in use.writes),
        tuple(request for use in uses for request in use.requests),
        (),
    )
    return canonical(substituted(both, bindings))


def _eligible(production: Production) -> bool:
    return not production.clears and all(test.comparison == "=" for test in production.tests)


def _use(production: Production, buffer: str) -> Use:
    parts = (production.tests, production.queries, production.writes, production.requests)
    return Use(*[tuple(c for c in clauses if c.buffer == buffer) for clauses in parts])


def _pool(tests: Clauses, bindings: Bindings) -> None:
    """The tests now apply to one instant, so two tests of one slot see one value."""
    seen: dict[tuple[str, Term], Term] = {}
    for test in tests:
        place = (test.buffer, resolved(test.slot, bindings))
        bindings.unify(test.value, seen.setdefault(place, test.value))


def _forbid(condition: object) -> None:
    if condition:
        raise ForbiddenError


def _merged(buffer: str, first: Use, second: Use, fact: Fact | None, bindings: Bindings) -> Use:
    kind = KINDS[buffer]
    if kind is Kind.RETRIEVAL:
        return _retrieval(first, second, fact, bindings)
    if kind is Kind.MOTOR:
        return _motor(first, second)
    if kind is Kind.PERCEPTUAL:
        return _perceptual(first, second)
    _forbid(kind is Kind.GOAL and (first.queries or second.queries))
    # A harvested chunk is gone before the second rule, and a merged write would keep it.
    if buffer in HARVESTED and not first.requests and second.tests:
        _forbid(first.tests and not (first.writes and second.writes))
    return _goal_like(first, second, bindings)


def _same_queries(first: Use, second: Use) -> Clauses:
    _forbid(first.queries and second.queries and first.asks() != second.asks())
    return first.queries or second.queries


def _queries(first: Use, second: Use, allowed_after_request: set[tuple[str, Term]]) -> Clauses:
    if not first.requests:
        return _same_queries(first, second)
    _forbid(second.asks() - allowed_after_request)
    return first.queries


def _queries_around_a_chunk(first: Use, second: Use) -> Clauses:
    if second.tests:
        return _queries(first, second, {("state", "free")})
    return _queries(first, second, {("state", "busy"), ("buffer", "empty")})


def _retrieval(first: Use, second: Use, fact: Fact | None, bindings: Bindings) -> Use:
    _forbid(first.writes or second.writes)
    queries = _queries_around_a_chunk(first, second)
    if first.requests and second.tests:
        # The request and its harvest vanish, and what the fact held becomes part of the rule.
        bindings.match(first.requests + second.tests, dict(fact or ()))
        return Use(first.tests, queries, (), second.requests)
    _forbid(first.tests and (second.tests or second.asks() - {("state", "free")}))
    return Use(first.tests + second.tests, queries, (), second.requests or first.requests)


def _goal_like(first: Use, second: Use, bindings: Bindings) -> Use:
    _forbid(first.requests and second.requests)
    queries = _queries_around_a_chunk(first, second)
    made = first.requests or first.writes
    _forbid(any(is_variable(clause.slot) for clause in made))
    written = {clause.slot: clause.value for clause in made}
    kept = []
    for test in second.tests:
        slot = str(resolved(test.slot, bindings))
        if first.requests or slot in written:
            # A slot can be tested for a computed value only by binding it to a new variable.
            _forbid(isinstance(written.get(slot), Call) and not is_variable(test.value))
            bindings.unify(test.value, written.get(slot))
        else:
            kept.append(test)
    rewritten = {resolved(write.slot, bindings) for write in second.writes}
    merged = tuple(clause for clause in made if clause.slot not in rewritten) + second.writes
    if first.requests:
        return Use(first.tests, queries, first.writes, merged)
    return Use(first.tests + tuple(kept), queries, merged, second.requests)


def _motor(first: Use, second: Use) -> Use:
    _forbid(first.requests and second.requests)
    queries = _queries(first, second, {("state", "busy")})
    return Use((), queries, (), first.requests or second.requests)


def _perceptual(first: Use, second: Use) -> Use:
    _forbid(first.writes or second.writes)
    _forbid(first.requests and (second.tests or second.requests))
    queries = _same_queries(first, second)
    return Use(first.tests + second.tests, queries, (), first.requests or second.requests)
