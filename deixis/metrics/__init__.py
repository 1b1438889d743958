"""Measures of boxes, attributes and captions."""
