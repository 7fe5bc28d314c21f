"""Results in, steps out: derivations and reports as data, with no markup."""
