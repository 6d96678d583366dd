"""The cells that a command names: ours or a user's, for a new run or within a saved one."""

from collections.abc import Sequence

from cmm_props.claims import catalogue
from cmm_props.claims.loading import load_file, resolve_all
from cmm_props.errors import InputError, unknown
from cmm_props.properties.claim import Claim
from cmm_props.runner.cells import Cell, Key, all_families, family_named, gap, select
from cmm_props.runner.runs.records import Run


class Wanted:
    def __init__(
        self,
        claims: Sequence[str] = (),
        families: Sequence[str] = (),
        everything: bool = False,
        load: Sequence[str] = (),
    ) -> None:
        all_families()
        self.loaded = {id: claim for path in load for id, claim in load_file(path).items()}
        self.named = [claim for spec in claims for claim in self._resolved(spec)]
        self.families = [family_named(id, self.named).id for id in families]
        self.everything = everything

    def _resolved(self, spec: str) -> list[Claim]:
        return [self.loaded[spec]] if spec in self.loaded else resolve_all(spec)

    def claim(self, id: str, dropped: Sequence[str] = ()) -> Claim:
        """A file of results names a claim by its id, and never a file to run."""
        known = {claim.id: claim for claim in self.named} | self.loaded | catalogue.claims()
        if id not in known:
            hint = "If it is your own, name its file with --load."
            raise InputError(f"{unknown('claim', id, known)} {hint}")
        return known[id].without(*(set(dropped) - set(known[id].dropped)))

    def cell(self, key: Key) -> Cell:
        return Cell(claim := self.claim(*key[:2]), family_named(key[2], [claim]))

    def cells(self, evaluator: str) -> list[Cell]:
        """With no claim named, a loaded file's claims stand in for the core ones."""
        theirs, cells = list(self.loaded.values()), []
        if self.named or self.everything or not theirs:
            cells = select(
                self.named, self.families, everything=self.everything, evaluator=evaluator
            )
        if theirs and not self.named:
            cells += select(theirs, self.families, evaluator=evaluator)
        return list({cell.key: cell for cell in cells}.values())

    def cells_of(self, run: Run, evaluator: str) -> list[Cell]:
        """The run's cells that are named, or all if none is. Named claims that it lacks join it."""
        named = {(claim.id, claim.dropped) for claim in self.named}
        cells = [
            self.cell(record.key)
            for record in run.cells
            if not named or record.key[:2] in named
            if not self.families or record.family in self.families
        ]
        held = {cell.key[:2] for cell in cells}
        if self.everything:
            cells += self.cells(evaluator)
        elif new := [claim for claim in self.named if (claim.id, claim.dropped) not in held]:
            cells += select(new, self.families, evaluator=evaluator)
        able = {c.key: c for c in cells if gap(c.claim, c.family, evaluator) is None}
        if not able:
            which = "can be evaluated exactly" if cells else f"is on {', '.join(self.families)}"
            raise InputError(f"no {'named ' if cells else ''}cell of the saved run {which}")
        return list(able.values())
