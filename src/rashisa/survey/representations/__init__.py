"""Ways to write a distribution as text and to read it back. Each module defines a `UNIT`."""
