"""Kernels compared on small noisy samples.

The Chebyshev paper's experiments are not in the pages that we have. This one is ours,
as is the adaptive kernel that it tests, so it neither confirms nor refutes the paper.
"""
