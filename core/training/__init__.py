"""Pre-training, Fit and deep fine-tuning."""
