"""From a problem to its sums, and from the sums to the solution."""
