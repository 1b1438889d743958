"""Models that describe a photo (Kinghorn et al. 2018)."""
