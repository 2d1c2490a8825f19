"""Any finite MDP: as a diagram, as plots over its numbers, or as a neighbourhood and a table."""
