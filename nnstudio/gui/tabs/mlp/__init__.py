"""The MLP / XOR tab."""
