"""Runs inside the guest, and plays the world around the headset."""
