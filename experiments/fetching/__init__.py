"""Getting data sets, and seeing what a data_dir holds."""
