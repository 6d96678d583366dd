"""Propositions 4 to 7, on causal representation learning, and the composite of interventions."""
