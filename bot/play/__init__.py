"""Use cases: (context, options) -> Reply. Permissions and wording live here."""
