"""Every number and table row that the games use, as TOML."""
