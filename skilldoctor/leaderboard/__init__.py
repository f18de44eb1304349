"""A leaderboard of skills, kept in a JSON file and shown in a README."""
