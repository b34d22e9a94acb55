"""A short scene with faces that are nobody, to show the pipeline without a camera."""
