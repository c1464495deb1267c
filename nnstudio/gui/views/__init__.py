"""Views draw arrays. They know nothing of experiments, so every tab can share them."""
