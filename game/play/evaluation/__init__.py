"""Measures of a policy, as pure functions."""
