"""How many friends are named, and how many strangers."""
