"""`python -m cmm_props`."""

from cmm_props.cli import main

if __name__ == "__main__":
    raise SystemExit(main())
