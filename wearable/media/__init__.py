"""Photos and video frames, from files or from the camera."""
