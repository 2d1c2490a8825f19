"""The screen on which an agent learns."""
