"""Import and export: sheets, parties, tables and whole campaigns."""
