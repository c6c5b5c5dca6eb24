"""Where nodes are: hit tests, culling and neighbour searches."""
