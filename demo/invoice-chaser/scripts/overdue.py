#!/usr/bin/env python3
"""Print how late an invoice is, and the simple interest on it."""

import argparse
from datetime import date

DAYS_IN_A_BILLING_MONTH = 30

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("due", type=date.fromisoformat, help="the due date, as YYYY-MM-DD")
parser.add_argument("--amount", type=float, required=True)
parser.add_argument("--monthly-rate", type=float, default=0.0, help="the contract's late fee, in percent")
options = parser.parse_args()

days = max(0, (date.today() - options.due).days)
fee = options.amount * options.monthly_rate / 100 * days / DAYS_IN_A_BILLING_MONTH
print(f"{days} days late, fee {fee:.2f}, total {options.amount + fee:.2f}")
