"""Photos, backbones, detectors and zero-shot labels."""
