"""What every game shares, each with its commands, buttons and completers. They are found by walking this package."""
