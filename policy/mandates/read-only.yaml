# An agent that only reads. Reading needs no rule, and what no rule covers is denied.
version: 1
currencies: [USD]
rules: []
