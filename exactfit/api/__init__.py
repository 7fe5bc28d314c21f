"""The public functions: thin fronts over the packages below."""
