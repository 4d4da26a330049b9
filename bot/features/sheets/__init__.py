"""Characters: sheets, cards, gear, NPCs and pools."""
