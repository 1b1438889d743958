"""Official files in, typed records out."""
