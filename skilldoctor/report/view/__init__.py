"""The view model: what a result says, worked out once for every format that shows it."""
