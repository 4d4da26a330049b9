"""One module a game, named by its id, for its own group of commands."""
