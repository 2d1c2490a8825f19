"""The notation of a first course, in the numbers of the moment."""
