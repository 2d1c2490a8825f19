"""Demo files. docs/demos.md describes the format."""
