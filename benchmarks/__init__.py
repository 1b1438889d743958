"""Side-by-side timings against slow, obvious peers."""
