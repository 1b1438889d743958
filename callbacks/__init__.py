"""What happens around training: checkpoints, predictions, throughput and progress."""
