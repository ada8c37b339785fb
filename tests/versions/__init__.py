"""What keeps each step's version true: its numbers on fixed inputs, and its released files."""
