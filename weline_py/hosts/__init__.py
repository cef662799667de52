"""Set up the coding agents that run Weline, and check the set-up. Each has a module, or a row in `plain_hosts`."""
