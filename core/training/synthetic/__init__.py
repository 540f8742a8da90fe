"""Made-up receipts, invoices and forms, as words with boxes, for teaching the model to find a field by its name."""

from core.training.synthetic.fields import Field
from core.training.synthetic.generator import Generated, generate

__all__ = ["Field", "Generated", "generate"]
