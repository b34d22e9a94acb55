"""Rebuilds the built-in recogniser's files from public face data."""
