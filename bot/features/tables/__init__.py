"""Looking up tables, and rolling on them."""
