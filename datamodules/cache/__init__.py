"""What is computed once and kept: prepared examples and extracted features."""
