"""A witness: a case, the claim that it is meant to break, and how small it is known to be."""

import json
import os
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from cmm_props.discovery import modules
from cmm_props.errors import InputError
from cmm_props.files import write_atomically
from cmm_props.model.cases import Case
from cmm_props.model.values import from_json, to_json

FORMAT, VERSION = "cmm-props witness", 1

SHRUNK, LOCALLY_MINIMAL, MINIMAL_IN_SCOPE = "shrunk", "locally-minimal", "minimal-in-scope"


@dataclass(frozen=True)
class Witness:
    claim: str
    dropped: tuple[str, ...]
    family: str
    case: Case
    minimality: str = SHRUNK
    scope: str = ""
    """What was searched to establish the minimality."""

    def to_json(self) -> dict[str, Any]:
        return {
            "format": FORMAT,
            "version": VERSION,
            "claim": self.claim,
            "dropped": list(self.dropped),
            "family": self.family,
            "minimality": self.minimality,
            "scope": self.scope,
            "case": to_json(self.case),
        }

    @classmethod
    def from_json(cls, data: Any) -> "Witness":
        if not isinstance(data, dict) or (data.get("format"), data.get("version")) != (
            FORMAT,
            VERSION,
        ):
            raise InputError(f"this is not a {FORMAT} of version {VERSION}")
        list(modules("cmm_props.families"))  # they define the kinds of value that a case holds
        return cls(
            data["claim"],
            tuple(data["dropped"]),
            data["family"],
            from_json(data["case"]),
            data["minimality"],
            data["scope"],
        )

    def save(self, path: str | os.PathLike[str]) -> None:
        write_atomically(path, json.dumps(self.to_json(), ensure_ascii=False) + "\n")

    @classmethod
    def load(cls, path: str | os.PathLike[str]) -> "Witness":
        try:
            return cls.from_json(json.loads(Path(path).read_bytes()))
        except (OSError, ValueError, KeyError) as error:
            raise InputError(f"cannot read {os.fspath(path)}: {error}") from None
