"""The product: give it a photo, and get a box or a sentence."""
