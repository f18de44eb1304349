"""The open app's live state: the watcher, the background scan and their events."""
