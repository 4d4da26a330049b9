"""The Discord client: interactions in, cards out."""
