"""Ties a rule's variables to slots, for one goal state and one retrieved fact.

With those two known, the tests on them are settled once, slot names that the fact supplies are
fixed, and what is left to do in each cycle is a short list of checks.
"""

from simulation.actr.buffers import FULL, Module, Request, Slot, Source
from simulation.actr.conditions import Check, Computed, Constant, Indirect, Predicate, new_check
from simulation.actr.kinds import HARVESTED
from simulation.actr.production import Call, Clause, Fact, Term, Value, is_variable, variables_in
from simulation.actr.rule import Rule
from simulation.errors import InputError


class Write:
    def __init__(self, slot: Slot, source: Source) -> None:
        self.slot = slot
        self.source = source
        self.value: Value = None


class Order:
    """A request to a module. Its constant slots are filled in once."""

    def __init__(self, module: Module) -> None:
        self.module = module
        self.request: Request = {}
        self.varying: list[tuple[str, Source]] = []


class Instantiation:
    """A rule's actions."""

    def __init__(self, rule: Rule, fact: Fact | None) -> None:
        self.rule = rule
        self.fact = fact
        self.writes: list[Write] = []
        self.orders: list[Order] = []
        self.clears: list[Module] = []
        # What compiling gave when each of these came next.
        self.compiled_with: dict[Instantiation, Rule | None] = {}

    def bind(self) -> None:
        """Read what the actions need. They take no second look at the buffers."""
        for write in self.writes:
            write.value = write.source.read()
        for order in self.orders:
            for slot, source in order.varying:
                order.request[slot] = source.read()

    def execute(self) -> None:
        for write in self.writes:
            write.slot.write(write.value)
        for order in self.orders:
            order.module.request(order.request)
        for module in self.clears:
            module.clear()

    def writes_stand(self) -> bool:
        """Whether every slot that it wrote still holds what it wrote."""
        for write in self.writes:  # noqa: SIM110 - a plain loop compiles to much faster code
            if write.slot.value is not write.value:
                return False
        return True


class Candidate:
    """A rule that can match. Most never win, so the actions are linked only when one does."""

    def __init__(self, rule: Rule, state: Value, fact: Fact | None) -> None:
        self.rule = rule
        self.state = state
        self.fact = fact
        self.instantiation: Instantiation | None = None
        # Another that needs exactly the same checks.
        self.twin: Candidate | None = None


class Linker:
    def __init__(self, modules: dict[str, Module]) -> None:
        self._modules = modules
        # One of each serves all rules, so that sources can be told apart by identity.
        self._checks: dict[tuple[str, Source, Source], Check] = {}
        self._computed: dict[tuple[str, Source, Source], Computed] = {}
        self._indirect: dict[tuple[Module, Source, bool], Indirect] = {}
        self._constants: dict[Value, Constant] = {}
        self._sources: dict[str, Source] = {}

    def checks(self, candidate: Candidate) -> list[Check] | None:
        """None if the rule cannot match with this goal state and this fact."""
        checks = []
        for condition in self._conditions(candidate):
            check = self._checks.get(condition)
            if check is None:
                check = self._checks[condition] = new_check(*condition)
            if check.bits:
                checks.append(check)
            elif not check.holds():
                return None
        return sorted(checks, key=_steadiest_first)

    def instantiation(self, candidate: Candidate) -> Instantiation:
        linked = candidate.instantiation
        if linked is None:
            self._conditions(candidate)
            linked = Instantiation(candidate.rule, candidate.fact)
            self._link_actions(linked)
            candidate.instantiation = linked
        return linked

    def _conditions(self, candidate: Candidate) -> list[tuple[str, Source, Source]]:
        """Also ties each of the rule's variables to its source, for `_source` to find."""
        self._sources = {}
        state, retrieved = candidate.state, dict(candidate.fact or ())
        production = candidate.rule.production
        compared = set(variables_in(production.predicates))
        conditions: list[tuple[str, Source, Source]] = []
        tests: list[tuple[Clause, Source]] = []
        for test in production.tests:
            place = self._tested(test, state, retrieved)
            value = test.value
            if test.comparison == "=" and is_variable(value) and value not in self._sources:
                self._sources[value] = place
                if value not in compared:
                    conditions.append(("-", place, self._constant(None)))
            else:
                tests.append((test, place))
        conditions += [(test.comparison, place, self._source(test.value)) for test, place in tests]
        for buffer in dict.fromkeys([test.buffer for test in production.tests]):
            conditions.append(("=", self._module(buffer).content, self._constant(FULL)))
        for query in production.queries:
            conditions.append((query.comparison, self._queried(query), self._source(query.value)))
        for call in production.predicates:
            conditions.append((call.function, self._source(call.left), self._source(call.right)))
        return conditions

    def _link_actions(self, linked: Instantiation) -> None:
        production = linked.rule.production
        for write in production.writes:
            slot = self._module(write.buffer).slot(self._fixed_slot(write))
            linked.writes.append(Write(slot, self._source(write.value)))
        for clause in production.requests:
            module = self._module(clause.buffer)
            if not linked.orders or linked.orders[-1].module is not module:
                linked.orders.append(Order(module))
            source, name = self._source(clause.value), self._fixed_slot(clause)
            if source.bits:
                linked.orders[-1].varying.append((name, source))
            else:
                linked.orders[-1].request[name] = source.read()
        tested = {test.buffer for test in production.tests}
        acted_on = {clause.buffer for clause in production.writes + production.requests}
        harvested = [name for name in HARVESTED if name in tested and name not in acted_on]
        linked.clears = [self._module(name) for name in (*production.clears, *harvested)]

    def _module(self, buffer: str) -> Module:
        if buffer not in self._modules:
            raise InputError(f"unknown buffer {buffer!r}; choose from {', '.join(self._modules)}")
        return self._modules[buffer]

    def _constant(self, value: Value) -> Constant:
        if value not in self._constants:
            self._constants[value] = Constant(value)
        return self._constants[value]

    def _source(self, term: Term) -> Source:
        if isinstance(term, Call):
            call = (term.function, self._source(term.left), self._source(term.right))
            if call not in self._computed:
                self._computed[call] = Computed(*call)
            return self._computed[call]
        return self._sources[term] if is_variable(term) else self._constant(term)

    def _named_by(self, module: Module, name: Source, is_query: bool) -> Source:
        return self._indirect.setdefault((module, name, is_query), Indirect(module, name, is_query))

    def _fixed_slot(self, clause: Clause) -> str:
        name = self._source(clause.slot)
        if name.bits:
            raise InputError(f"only a retrieved fact can name this slot of {clause.buffer}")
        return str(name.read())

    def _tested(self, test: Clause, state: Value, retrieved: dict[str, Value]) -> Source:
        if test.buffer == "retrieval":
            return self._constant(retrieved.get(self._fixed_slot(test)))
        module, name = self._module(test.buffer), self._source(test.slot)
        if name.bits:
            return self._named_by(module, name, is_query=False)
        if test.buffer == "goal" and name.read() == "state":
            return self._constant(state)
        return module.slot(str(name.read()))

    def _queried(self, query: Clause) -> Source:
        module, name = self._module(query.buffer), self._source(query.slot)
        if name.bits:
            return self._named_by(module, name, is_query=True)
        if name.name not in module.queries:
            raise InputError(f"the {query.buffer} buffer has no query {name.name!r}")
        return module.queries[name.name]


def _steadiest_first(check: Check) -> tuple[bool, int, str]:
    return isinstance(check, Predicate), check.volatility, check.name
