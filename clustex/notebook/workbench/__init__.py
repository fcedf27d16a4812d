"""explore(). `bench` holds its state, and `explorer` shows that."""
