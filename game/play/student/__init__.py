"""A student's own agent."""
