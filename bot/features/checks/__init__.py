"""/check and /call."""
