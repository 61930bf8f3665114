"""A production in a model's memory, with what the model has learned about it."""

from simulation.actr.production import Fact, Production, Value, is_variable


class Rule:
    def __init__(
        self,
        name: str,
        production: Production,
        utility: float = 0.0,
        reward: float | None = None,
        forgets: bool = False,
        learned_in: str | None = None,
    ) -> None:
        self.name = name
        self.production = production
        self.utility = utility
        # Paid, on firing, to every rule selected since the last reward.
        self.reward = reward
        # ACT-R's non-numeric reward: the rules selected so far are paid nothing, ever.
        self.forgets = forgets
        # The task in which compilation made it; None for a rule that the model started with.
        self.learned_in = learned_in
        self.firings = 0
        # The two things that the matcher's index goes by.
        self.goal_state: Value = None
        self._tests_retrieval = False
        self._retrieved_symbols: list[tuple[str, str]] = []
        for buffer, slot, value, comparison in production.tests:
            self._tests_retrieval |= buffer == "retrieval"
            if comparison != "=" or not isinstance(value, str) or is_variable(value):
                continue
            if buffer == "goal" and slot == "state":
                self.goal_state = value
            elif buffer == "retrieval" and not is_variable(slot):
                self._retrieved_symbols.append((slot, value))

    def may_match(self, state: Value, fact: Fact | None) -> bool:
        """A quick first look, which spares the linker most rules."""
        if self.goal_state is not None and self.goal_state != state:
            return False
        if fact is None:
            return not self._tests_retrieval
        return all(symbol in fact for symbol in self._retrieved_symbols)

    def copy(self) -> "Rule":
        return Rule(
            self.name, self.production, self.utility, self.reward, self.forgets, self.learned_in
        )
