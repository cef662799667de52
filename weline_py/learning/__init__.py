"""Events, evidence, lessons, gates and jobs. A model proposes; only deterministic gates decide.

Hooks import `inbox`, `commands` and `serving`, so nothing is imported here.
"""
