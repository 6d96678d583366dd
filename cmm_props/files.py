"""Writing files so that a failure or an interrupt loses nothing."""

import os
from pathlib import Path

from cmm_props.errors import InputError


def write_atomically(path: str | os.PathLike[str], text: str) -> None:
    """Replace `path` with `text` in UTF-8, or leave it as it was."""
    target = Path(path)
    try:
        if target.exists() and not target.is_file():
            # A device or a pipe is written to, never replaced. A folder fails here.
            target.write_text(text, encoding="utf-8", newline="")
            return
        target = target.resolve()
        scratch = target.with_name(f".{target.name}.{os.getpid()}.tmp")
        try:
            with scratch.open("w", encoding="utf-8", newline="") as stream:
                stream.write(text)
                stream.flush()
                os.fsync(stream.fileno())
            scratch.replace(target)
        finally:
            scratch.unlink(missing_ok=True)
    except OSError as error:
        raise InputError(f"cannot write {os.fspath(path)}: {error.strerror}") from error
