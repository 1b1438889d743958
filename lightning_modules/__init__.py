"""One LightningModule a file: a model with its loss, measure and predictions."""
