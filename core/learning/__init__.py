"""Learning from approved documents: new samples, replay, repair, checks and the record."""
