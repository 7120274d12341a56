"""The query map: other rows laid over the reference, by their columns' ids, their scale and their batch."""
