"""The tools for lessons and skills."""
