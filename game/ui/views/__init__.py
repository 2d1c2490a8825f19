"""A view draws one world from a snapshot."""
