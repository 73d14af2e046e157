"""MHC on sequences, one step to a module: encode, align, cut, swap."""
