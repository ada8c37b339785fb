"""Puts the studies together: the whole config, the plan, the report page, the command line."""
