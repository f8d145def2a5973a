"""Products, the plans that sell them, and subscriptions to those."""

from approvals.catalogue.subscriptions import plans, products, subscribers

TOOLS = (*products.TOOLS, *plans.TOOLS, *subscribers.TOOLS)
