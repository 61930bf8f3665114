"""Finds the rules that match, and says which changes could let another one match.

Rules are indexed by the goal's `state` and the retrieved fact. Under each pair, their remaining
checks form a tree, so that one failed check rules out every rule that shares it.
"""

from simulation.actr.buffers import Module
from simulation.actr.conditions import Check
from simulation.actr.declarative import NO_FACT, Declarative
from simulation.actr.linking import Candidate, Linker
from simulation.actr.production import Value
from simulation.actr.rule import Rule


class Node:
    """The rules that need only the checks on the way here, and the branches that need more."""

    def __init__(self) -> None:
        self.first_candidate: Candidate | None = None
        self.first_branch: Branch | None = None

    def hold(self, candidate: Candidate) -> None:
        last = self.first_candidate
        if last is None:
            self.first_candidate = candidate
            return
        while last.twin is not None:
            last = last.twin
        last.twin = candidate

    def after(self, check: Check) -> "Branch":
        branch = self.first_branch
        while branch is not None and branch.check is not check:
            branch = branch.sibling
        if branch is None:
            branch = self.first_branch = Branch(check, self.first_branch)
        return branch


class Branch(Node):
    def __init__(self, check: Check, sibling: "Branch | None") -> None:
        super().__init__()
        self.check = check
        self.sibling = sibling


class Tree(Node):
    def __init__(self) -> None:
        super().__init__()
        self.rules_seen = 0

    def add(self, candidate: Candidate, checks: list[Check]) -> None:
        node: Node = self
        for check in checks:
            node = node.after(check)
        node.hold(candidate)


class Matcher:
    def __init__(self, modules: dict[str, Module], declarative: Declarative) -> None:
        self.rules: list[Rule] = []
        # After a match: the slots behind the checks that failed, and behind the index.
        self.awaited_bits = 0
        self._declarative = declarative
        self._state = modules["goal"].slot("state")
        self.linker = Linker(modules)
        # One table for each fact, and a last one, at NO_FACT, for an empty buffer.
        self._trees: list[dict[Value, Tree]] = [{} for _ in range(len(declarative.facts) + 1)]
        self._index_bits = self._state.bits | declarative.content.bits
        self._last_failed: Check | None = None
        self._cycle = 0
        self._matches: list[Candidate] = []

    def still_blocked(self, changed_bits: int) -> bool:
        """After a match that found nothing: whether each check that failed then fails now."""
        if changed_bits & self._index_bits:
            return False
        check = self._last_failed
        while check is not None:
            if check.bits & changed_bits and check.holds():
                return False
            check = check.failed_before
        return True

    def match(self) -> list[Candidate]:
        self._cycle += 1
        self._matches = []
        self._last_failed = None
        self.awaited_bits = self._index_bits
        self._search(self._tree(self._state.value, self._declarative.retrieved))
        return self._matches

    def _tree(self, state: Value, retrieved: int) -> Tree:
        trees = self._trees[retrieved]
        tree = trees.get(state)
        if tree is None:
            tree = trees[state] = Tree()
        if tree.rules_seen < len(self.rules):
            self._add_new_rules(tree, state, retrieved)
        return tree

    def _add_new_rules(self, tree: Tree, state: Value, retrieved: int) -> None:
        fact = None if retrieved == NO_FACT else self._declarative.facts[retrieved]
        for rule in self.rules[tree.rules_seen :]:
            if rule.may_match(state, fact):
                candidate = Candidate(rule, state, fact)
                checks = self.linker.checks(candidate)
                if checks is not None:
                    tree.add(candidate, checks)
        tree.rules_seen = len(self.rules)

    def _search(self, node: Node) -> None:
        candidate = node.first_candidate
        while candidate is not None:
            self._matches.append(candidate)
            candidate = candidate.twin
        branch = node.first_branch
        while branch is not None:
            if branch.check.cycle != self._cycle:
                self._work_out(branch.check)
            if branch.check.held:
                self._search(branch)
            branch = branch.sibling

    def _work_out(self, check: Check) -> None:
        check.cycle = self._cycle
        check.held = check.holds()
        if not check.held:
            self.awaited_bits |= check.bits
            check.failed_before = self._last_failed
            self._last_failed = check
