"""Label files, measures and data sets."""
