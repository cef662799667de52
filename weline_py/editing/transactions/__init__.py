"""Changes put on disk, all or none, and taken back. Nothing here knows of plans, parsers or the index."""
