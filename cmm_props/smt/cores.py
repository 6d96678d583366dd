"""Unsatisfiable cores: sets of formulas that have no common solution.

Instances of one frame differ in a few roles, so most repeat the part of an earlier one that had no
solution. Their atoms have the same names, and a goal that holds a core needs no call to z3.
"""

from collections import defaultdict
from collections.abc import Collection

from cmm_props.smt.formulas import Formula


class Cores:
    def __init__(self) -> None:
        self._by_member: defaultdict[Formula, list[frozenset[Formula]]] = defaultdict(list)

    def add(self, core: Collection[Formula]) -> None:
        """It is filed under one member, the one that has the fewest so far."""
        min((self._by_member[member] for member in core), key=len).append(frozenset(core))

    def rule_out(self, goal: Collection[Formula]) -> bool:
        members = frozenset(goal)
        return any(core <= members for member in goal for core in self._by_member.get(member, ()))
