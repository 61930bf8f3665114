"""A production in a model's memory, with what the model has learned about it."""

from simulation.actr.production import Production, Value, is_variable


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
        self.tests_retrieval = False
        for buffer, slot, value, comparison in production.tests:
            self.tests_retrieval |= buffer == "retrieval"
            is_state = (buffer, slot, comparison) == ("goal", "state", "=")
            if is_state and isinstance(value, str) and not is_variable(value):
                self.goal_state = value

    def copy(self) -> "Rule":
        return Rule(
            self.name, self.production, self.utility, self.reward, self.forgets, self.learned_in
        )
