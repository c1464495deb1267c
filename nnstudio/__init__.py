"""A desktop studio in which students watch neural networks learn."""

__version__ = "0.1.0"
