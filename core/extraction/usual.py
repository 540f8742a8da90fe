"""The fields that most invoices have."""

from core.schema import Key

USUAL_KEYS = (
    Key("Supplier"),
    Key("Invoice number"),
    Key("Invoice date", "date"),
    Key("Due date", "date"),
    Key("Order number"),
    Key("Net amount", "amount"),
    Key("Tax amount", "amount"),
    Key("Total", "amount"),
)
