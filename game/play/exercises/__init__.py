"""Homework: what each exercise asks, and how a solution is judged by what it does."""
