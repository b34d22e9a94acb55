"""A headset that tells a blind or face-blind person who is in front of them."""
