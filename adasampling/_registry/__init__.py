"""Classifier plugins. Nothing is imported here, so that listing them loads no scientific library."""
