"""The Discord client: interactions in, embeds and buttons out."""
