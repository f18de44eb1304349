"""What each host loads and shows."""
