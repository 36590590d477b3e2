"""The HTML report of one flight, made from its log alone."""
