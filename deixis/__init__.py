"""Connect words to regions of a picture."""
