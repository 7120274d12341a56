"""The reference: the labels, and the prepared rows that are learnt from."""
