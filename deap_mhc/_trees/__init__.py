"""MHC on trees, one step to a module: encode, score, trace, cut, swap."""
