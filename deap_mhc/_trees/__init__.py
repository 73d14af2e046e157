"""MHC on trees, one step to a module: encode, score, align, cut, swap."""
