"""From faces to people: matching against the gallery, watching video, and enrolling."""
