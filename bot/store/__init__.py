"""SQLAlchemy: the schema, stored documents and the journal."""
