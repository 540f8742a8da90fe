"""Column review: one field across the batch, as crops beside their values."""
