"""Phosphosites: their names, the search engines' tables, and tables of substrates."""
