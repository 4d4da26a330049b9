"""/homebrew: a campaign's changes to its game, and its own tables."""
