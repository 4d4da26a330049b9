"""Games that are written as one TOML file: loading them, rolling them and working out their odds."""
