"""Where agents keep what they learn, and how they choose from it."""
