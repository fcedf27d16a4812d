"""label(). `session` holds its state, `label_file` saves that, and `labeller` shows it."""
