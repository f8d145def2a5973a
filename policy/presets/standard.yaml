version: 1
currencies: [USD]   # every amount below is stated once per currency: over: [50 USD, 45 EUR]
approval:
  expires_after: 24h

# The first rule that matches decides. A request that matches none is denied. Reading needs no rule.
#
# effect          refund: any tool that returns money to a buyer. payout: any tool that pays a payee.
# amount          the whole request
# running_total   with this request: all that was returned on this payment, or paid to this payee in 24 hours
# repeat          this payment has another refund: done, in flight, or waiting for approval
#
# In a currency not listed above, conditions on amounts never match. A payout is then denied, and anything else
# that is not denied needs the owner.
rules:
  - id: refund-ceiling
    when: {effect: refund, running_total: {over: 1000 USD}}
    then: deny
  - id: refund-large
    when: {tool: create_refund, amount: {over: 50 USD}}
    then: needs_approval
  - id: refund-repeat
    when: {tool: create_refund, repeat: true}
    then: needs_approval
  - id: refund-small
    when: {tool: create_refund}
    then: allow

  - id: order-large
    when: {tool: create_order, amount: {over: 500 USD}}
    then: needs_approval
  - id: order
    when: {tool: [create_order, pay_order]}
    then: allow




# Limits apply after the rules and only tighten. `day`, `week` and `month` follow the shop's time zone;
# `24h` rolls. Also available: `per: requester | payee | customer`, and `max_count` in place of `max`.
limits:
  - id: daily-refunds
    when: {effect: refund}
    window: day
    max: 200 USD
    then: needs_approval
  - id: daily-outflow
    when: {effect: [refund, payout]}
    window: 24h
    max: 2000 USD
    then: deny
