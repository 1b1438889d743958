"""One DataModule a file, each over a reader of the data set's own format."""
