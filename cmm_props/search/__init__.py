"""Drawing cases, evaluating claims on them, and reducing what fails."""
