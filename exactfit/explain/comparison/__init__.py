"""Several models on the same rows, ranked on the scale of y."""
