"""What `import qarcade` gives. Each function checks its arguments, and calls what its command calls."""
