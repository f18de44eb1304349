"""An open skill or library: its settings, its watcher and the jobs that run on it."""
