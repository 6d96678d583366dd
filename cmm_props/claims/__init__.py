"""The statements under test: one file each, with named premises and a conclusion."""
