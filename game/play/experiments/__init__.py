"""Many runs, for comparing methods and settings."""
