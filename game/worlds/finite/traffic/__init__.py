"""One junction with traffic lights."""
