"""Tables in; models, curves and figures out."""
