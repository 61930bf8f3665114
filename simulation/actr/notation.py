"""Productions as text, close to Lisp ACT-R's notation, with one buffer or predicate a line.

=goal> state step  =dimension =limit    test (before the arrow) or modify (after it)
?manual> state free                     query
!eval! (above =value =limit)            predicate
==>
+retrieval> state =next                 request
-retrieval>                             clear
"""

import re
from collections.abc import Iterator
from itertools import groupby

from simulation.actr.functions import FUNCTIONS, PREDICATES
from simulation.actr.production import (
    Call,
    Clause,
    Production,
    Term,
    canonical,
    is_variable,
    variables_in,
)
from simulation.errors import InputError

ARROW = "==>"
PREDICATE = "!eval!"
COMPARISONS = ("-", "<", ">")
NUMBER = re.compile(r"-?\d+(\.\d+)?(e[-+]?\d+)?")


def parse(text: str) -> Production:
    """Read a production, in its canonical form."""
    if text.count(ARROW) != 1:
        raise InputError(f"a rule needs one {ARROW} between its conditions and actions: {text!r}")
    conditions, actions = text.split(ARROW)
    tests: list[Clause] = []
    queries: list[Clause] = []
    predicates: list[Call] = []
    writes: list[Clause] = []
    requests: list[Clause] = []
    clears: list[str] = []
    for head, words in _lines(conditions):
        if head == PREDICATE:
            predicates.append(_predicate(words))
        else:
            _add_clauses({"=": tests, "?": queries}, head, words)
    for head, words in _lines(actions):
        if head.startswith("-"):
            clears.append(head[1:-1])
        else:
            _add_clauses({"=": writes, "+": requests}, head, words)
    clauses = (*tests, *queries, *writes, *requests)
    used = variables_in([*predicates, *(term for c in clauses for term in (c.slot, c.value))])
    bound = {test.value for test in tests if test.comparison == "="}
    for variable in used:
        if variable not in bound:
            raise InputError(f"no slot test binds the variable {variable}")
    return canonical(
        Production(
            tuple(tests),
            tuple(queries),
            tuple(predicates),
            tuple(writes),
            tuple(requests),
            tuple(clears),
        )
    )


def _lines(text: str) -> Iterator[tuple[str, list[str]]]:
    for line in text.splitlines():
        if words := re.findall(r"[()]|[^\s()]+", line):
            yield words[0], words[1:]


def _add_clauses(lists: dict[str, list[Clause]], head: str, words: list[str]) -> None:
    if head[0] not in lists or not head.endswith(">") or not words:
        raise InputError(f"cannot read the line of a rule that starts with {head!r}")
    while words:
        comparison = words.pop(0) if words[0] in COMPARISONS else "="
        lists[head[0]].append(Clause(head[1:-1], _word(words), _term(words), comparison))


def _predicate(words: list[str]) -> Call:
    if words[:1] != ["("] or words[-1] != ")" or words[1] not in PREDICATES:
        raise InputError(f"{PREDICATE} takes a call to one of {', '.join(PREDICATES)}")
    return _call(words[1:])


def _word(words: list[str]) -> str:
    if not words:
        raise InputError("a line of a rule ends too soon")
    return words.pop(0)


def _term(words: list[str]) -> Term:
    word = _word(words)
    if word == "(":
        if not words or words[0] not in FUNCTIONS:
            raise InputError(f"a computed value calls one of {', '.join(FUNCTIONS)}")
        return _call(words)
    if NUMBER.fullmatch(word):
        return float(word)
    return None if word == "nil" else word


def _call(words: list[str]) -> Call:
    call = Call(_word(words), _term(words), _term(words))
    if _word(words) != ")":
        raise InputError(f"{call.function} takes two arguments")
    return call


def written(production: Production) -> str:
    """The text that `parse` reads back as the same production."""
    lines = [
        *_buffer_lines("=", production.tests),
        *_buffer_lines("?", production.queries),
        *(f"{PREDICATE} {written_term(call)}" for call in production.predicates),
        ARROW,
        *_buffer_lines("=", production.writes),
        *_buffer_lines("+", production.requests),
        *(f"-{buffer}>" for buffer in production.clears),
    ]
    return "\n".join(lines)


def _buffer_lines(sign: str, clauses: tuple[Clause, ...]) -> Iterator[str]:
    in_order = sorted(clauses, key=lambda clause: (clause.buffer, is_variable(clause.slot)))
    for buffer, group in groupby(in_order, lambda clause: clause.buffer):
        yield f"{sign}{buffer}> " + "  ".join(_written_clause(clause) for clause in group)


def _written_clause(clause: Clause) -> str:
    comparison = "" if clause.comparison == "=" else f"{clause.comparison} "
    return f"{comparison}{clause.slot} {written_term(clause.value)}"


def written_term(term: Term) -> str:
    if isinstance(term, Call):
        return f"({term.function} {written_term(term.left)} {written_term(term.right)})"
    if isinstance(term, float):
        return repr(term).removesuffix(".0")
    return "nil" if term is None else term
