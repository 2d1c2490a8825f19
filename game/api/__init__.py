"""What other programs call. The package `qarcade` gives these their public names."""
