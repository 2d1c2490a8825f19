"""What agents remember of their steps."""
