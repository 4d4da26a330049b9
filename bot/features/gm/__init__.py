"""/gm: the private screen from which a GM runs the table."""
