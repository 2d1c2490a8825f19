"""Exact values of a finite MDP. docs/solver.md explains the method and the conventions at γ = 1."""
