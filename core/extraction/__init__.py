"""From the pieces the model points at to checked values."""
