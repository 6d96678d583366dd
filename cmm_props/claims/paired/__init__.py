"""Claims about families whose concept is a pair of views."""
