"""What the kernels need and numba does not ship."""
