from tests.simulated_account import SimulatedAccount


def test_a_hold_leaves_the_total_and_nothing_is_undone_twice_or_overdrawn(simulator_url):
    paypal = SimulatedAccount(simulator_url, "shop")
    paypal.configure()
    paypal.deposit("100.00")
    money = {"account": "shop", "amount": "60.00", "currency": "USD"}

    def balance():
        (held,) = paypal.as_another_caller("v1/reporting/balances")["balances"]
        return [held[f"{part}_balance"]["value"] for part in ("total", "available", "withheld")]

    def is_refused(path, **body):
        return paypal.http.post(path, json=body).status_code == 400

    hold = paypal.post("holds", **money)["transaction_id"]
    assert balance() == ["100.00", "40.00", "60.00"]
    assert is_refused("withdrawals", **money)
    paypal.post(f"holds/{hold}/release")
    assert is_refused(f"holds/{hold}/release")
    assert is_refused("conversions", **money, to_amount="60.00", to_currency="USD")
    withdrawal = paypal.post("withdrawals", **money)["transaction_id"]
    assert is_refused(f"holds/{withdrawal}/release")
    assert balance() == ["40.00", "40.00", "0.00"]
    assert paypal.ledger() == []
