"""What happens around an experiment: pacing, live edits and diagnosis."""
