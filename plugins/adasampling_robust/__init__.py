"""Regularised, standardised classifiers that stay sound on small and lopsided samples."""
