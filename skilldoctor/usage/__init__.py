"""What the user's own transcripts show: where skills fired, were asked for by hand, were missed or were stopped."""
