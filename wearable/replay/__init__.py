"""The headset's pipeline on a recorded video, with stand-ins for its devices."""
