"""Hydra configs. This file lets Hydra find them in a wheel."""
