"""Compiling, random streams and declared settings."""
