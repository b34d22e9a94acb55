"""Timing whole commands against their peers, with the names checked."""
