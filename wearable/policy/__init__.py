"""What to believe and what to say. Nothing here reads a clock or does input or output."""
