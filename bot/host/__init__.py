"""What the host runs and reads: backups, moving campaigns, health and the log."""
