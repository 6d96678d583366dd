"""Routes that test "identifiable up to 𝔊" by looking outside 𝔊."""
