"""Finding the objects of a photo (Kinghorn et al., section 3.1)."""
