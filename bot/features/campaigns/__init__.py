"""Campaigns, their channels and their GMs."""
