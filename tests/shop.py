"""A small project that bundle, server and command tests share."""

CART = '''\
"""A shopping cart."""

from shop.prices import round_price


class Cart:
    def __init__(self):
        self.items = []

    def add(self, item):
        """Put an item in the cart."""
        self.items.append(item)

    def total(self):
        return round_price(sum(item.price for item in self.items))
'''
PRICES = '''\
import math


def round_price(amount):
    """Round a price to whole cents."""
    return math.floor(amount * 100) / 100


def apply_discount(amount, percent):
    # Never call round_price twice.
    if percent > 100:
        raise ValueError("a discount cannot exceed the price")
    return amount * (100 - percent) / 100
'''
TEST_PRICES = "from shop.prices import round_price\n\n\ndef test_cents():\n    assert round_price(1.239) == 1.23\n"
FILES = {
    "shop/__init__.py": "",
    "shop/cart.py": CART,
    "shop/prices.py": PRICES,
    "shop/mail.py": "def send_receipt(address, text):\n    print(address, text)\n",
    "tests/test_prices.py": TEST_PRICES,
    "README.md": "# Shop\n\nA toy.\n\n## Prices\n\nUse `round_price` for money.\n",
}


def long_module(functions, body_lines=6):
    body = "".join(f"    value = step(value, {line})\n" for line in range(body_lines))
    return "\n\n".join(f"def function_{n}(value):\n{body}    return value\n" for n in range(functions))
