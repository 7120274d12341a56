"""Plots. Each takes ``ax=`` and returns the Axes."""
