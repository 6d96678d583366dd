"""One module per command, with `SUMMARY`, `configure(parser)` and `run(arguments) -> int`.

All are imported for `--help`, so each imports the rest of the package inside `run`.
"""
