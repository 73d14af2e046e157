"""MHC on sequences, one step to a module: read, encode, align, cut, swap."""
