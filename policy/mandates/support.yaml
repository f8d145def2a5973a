# A support agent. The stricter of this and the shop's policy decides, and what no rule covers is denied.
version: 1
currencies: [USD]

rules:
  - id: small-refund
    when: {tool: create_refund, amount: {up_to: 25 USD}, repeat: false}
    then: allow
  - id: the-rest-waits
    when: {}
    then: needs_approval

limits:
  - id: refunds-a-day
    when: {effect: refund}
    window: day
    max: 100 USD
    then: needs_approval
