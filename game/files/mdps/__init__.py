"""Other tools' MDPs, read as levels."""
