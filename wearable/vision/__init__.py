"""Picture in, described faces out."""
