"""/undo."""
