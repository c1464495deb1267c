"""The committee-machine tab."""
