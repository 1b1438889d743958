"""Drawn scenes, written in each data set's own format."""
