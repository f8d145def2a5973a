# Contractor and software payouts only. Nothing leaves until a person releases it.
version: 1
currencies: [USD]
execution:
  release: manual      # default: automatic
  on_uncertain: hold   # default: replay

rules:
  - id: unlisted-payee
    when: {tool: create_payout, payee_listed: false}
    then: deny
  - id: no-invoice
    when: {tool: create_payout, has_invoice_ref: false}
    then: deny
  - id: ceiling
    when: {tool: create_payout, amount: {over: 500 USD}}
    then: deny
  - id: split-ceiling
    when: {tool: create_payout, running_total: {over: 500 USD}}
    then: deny
  - id: small
    when: {tool: create_payout, category: [contractor, software], amount: {up_to: 50 USD}, running_total: {up_to: 50 USD}}
    then: allow
  - id: review
    when: {tool: create_payout, category: [contractor, software]}
    then: needs_approval
  - id: payees
    when: {tool: [add_payee, update_payee, remove_payee]}
    then: needs_approval

limits:
  - id: daily-outflow
    when: {effect: payout}
    window: 24h
    max: 2000 USD
    then: deny
