"""Models that find the object an expression means (Ran et al. 2017)."""
