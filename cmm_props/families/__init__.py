"""Model families: one file each, with its modulation kernel B and what it has."""
