"""One file for each family, which registers the family's builders when it is imported."""
