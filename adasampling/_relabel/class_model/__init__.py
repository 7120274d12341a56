"""The class model: the probability of each class, from a row's features alone."""
