"""Exact values of a finite model. docs/solver.md explains the method and the conventions at γ = 1."""
