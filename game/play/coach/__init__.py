"""Why learning is not working."""
