"""Numbers, statements about them, and the evaluators that turn statements into verdicts."""
