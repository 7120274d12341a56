"""The noise model: how labels go wrong, and when the evidence on a row overrules its label."""
