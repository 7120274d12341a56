"""Tables of any format: from bytes to named, typed columns, and back."""
