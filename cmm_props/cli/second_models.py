"""How each form of `cmm-props identify` ends."""

import argparse
from collections.abc import Callable
from typing import TYPE_CHECKING, Any

from cmm_props.cli import terminal

if TYPE_CHECKING:
    from cmm_props.witnesses.witness import Witness


def save_and_print(
    arguments: argparse.Namespace,
    data: dict[str, Any],
    lines: list[str],
    witness: Callable[[], "Witness | None"],
) -> None:
    """Saves the second model if `--witness` asks for it, and prints the answer either way."""
    data["witness"] = None
    try:
        if arguments.witness is not None and (found := witness()) is not None:
            found.save(arguments.witness, force=arguments.force)
            data["witness"] = arguments.witness
            lines.append(f"saved to {arguments.witness}")
        elif arguments.witness is not None:
            lines.append("no second model was found, so no witness is saved")
    finally:  # a full disk must not cost the result
        if arguments.json:
            terminal.print_json(data)
        else:
            print("\n".join(lines))
