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
# In a currency not listed above, conditions on amounts never match. A payout or a purchase is then denied, and
# anything else that is not denied needs the owner.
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
  - id: dispute-accept
    when: {tool: accept_dispute_claim}
    then: needs_approval
  - id: dispute-answer
    when: {tool: [send_dispute_message, make_dispute_offer, provide_dispute_evidence]}
    then: needs_approval

  - id: order-large
    when: {tool: create_order, amount: {over: 500 USD}}
    then: needs_approval
  - id: order
    when: {tool: [create_order, pay_order]}
    then: allow

  - id: payout-ceiling
    when: {effect: payout, running_total: {over: 500 USD}}
    then: deny
  - id: payout-new-payee
    when: {effect: payout, payee_listed: false}
    then: needs_approval
  - id: payout-large
    when: {tool: create_payout, amount: {over: 50 USD}}
    then: needs_approval
  - id: payout-split
    when: {tool: create_payout, running_total: {over: 50 USD}}
    then: needs_approval
  - id: payout-small
    when: {tool: create_payout}
    then: allow
  - id: payout-cancel
    when: {tool: cancel_payout_item}
    then: allow
  - id: payees
    when: {tool: [add_payee, update_payee, remove_payee]}
    then: needs_approval

  # Only agents have this tool, and each one's mandate decides the rest.
  - id: purchase
    when: {tool: request_purchase}
    then: allow

  - id: invoice-large
    when: {tool: [create_invoice, send_invoice], amount: {over: 500 USD}}
    then: needs_approval
  - id: invoice-cancel
    when: {tool: cancel_sent_invoice}
    then: needs_approval
  - id: invoice
    when: {tool: [create_invoice, send_invoice, send_invoice_reminder]}
    then: allow

  - id: subscription-terms
    when: {tool: [create_subscription_plan, cancel_subscription]}
    then: needs_approval
  - id: subscription
    when: {tool: [create_product, create_subscription, suspend_subscription, activate_subscription]}
    then: allow
  - id: tracking
    when: {tool: create_shipment_tracking}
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
