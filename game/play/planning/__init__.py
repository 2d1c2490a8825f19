"""Dynamic programming, sweep by sweep."""
