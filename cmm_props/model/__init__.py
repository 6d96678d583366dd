"""The paper's nouns, as frozen values with rational parameters."""
