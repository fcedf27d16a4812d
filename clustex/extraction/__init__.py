"""extract(), its result and wrappers."""
