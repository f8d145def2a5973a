# A buyer. The stricter of this and the shop's policy decides, and what no rule covers is denied.
version: 1
currencies: [USD]

rules:
  - id: no-risky-kinds
    when: {tool: request_purchase, looks_like: [gift_card, subscription, crypto]}
    then: deny
  - id: ask-first
    when: {tool: request_purchase, amount: {over: 50 USD}}
    then: needs_approval
  - id: small-purchase
    when: {tool: request_purchase}
    then: allow

limits:
  - id: weekly-budget
    when: {tool: request_purchase}
    window: week
    max: 200 USD
    then: deny
  - id: pace
    when: {tool: request_purchase}
    window: 1h
    max_count: 5
    then: needs_approval
