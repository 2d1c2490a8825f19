"""Learning and planning. Arrays in, arrays out; one method a file."""
