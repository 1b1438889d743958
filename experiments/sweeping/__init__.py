"""W&B sweep files, read and searched without the service."""
