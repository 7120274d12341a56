"""Lists, sets and networks, as databases and analyses write them."""
