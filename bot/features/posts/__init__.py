"""Play by post: prose with rolls in it."""
