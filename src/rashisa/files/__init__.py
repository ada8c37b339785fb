"""Reading users' files, and fetching public ones."""
