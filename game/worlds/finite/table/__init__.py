"""Any finite MDP, given as a table of its transitions."""
