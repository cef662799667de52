"""Uses in Python. See marks.py."""


def test_a_method_is_told_from_a_method_of_the_same_name_by_its_receiver(code):
    code.check(
        {
            "store.py": """
                import socket
                class Store:
                    def ★close(self): ...
                    def stop(self):
                        self.✓close()
                class Door:
                    def close(self): ...
                def open_store() -> "Store": ...
                def run(store: Store, anything, stores: list[Store]):
                    store.✓close()
                    Store().✓close()
                    open_store().✓close()
                    for each in stores:
                        each.✓close()
                    Door().close()
                    socket.close(3)
                    connection = socket.socket()
                    connection.≈close()
                    anything.≈close()
                    close()
            """,
        }
    )


def test_a_function_is_followed_through_aliases_and_packages(code):
    code.check(
        {
            "shop/prices.py": "def ★total(): ...\n",
            "shop/__init__.py": """
                from .prices import ✓total
                __all__ = ["✓total"]
            """,
            "other.py": """
                def total(): ...
                total()
            """,
            "a.py": """
                from shop import ✓total as ✓amount
                ✓amount()
            """,
            "b.py": """
                import shop.prices as p
                import other
                p.✓total(), other.total()
            """,
            "c.py": """
                from shop.prices import *
                ✓total()
            """,
        }
    )


def test_locals_hide_a_function(code):
    code.check(
        {
            "a.py": """
                def ★total(): ...
                def parameter(total=✓total):
                    return total
                def assigned():
                    print(total)
                    total = 1
                def others(rows):
                    [total for total in rows]
                    (lambda total: total)(1)
                    print(total=1)
                    return ✓total()
                def entered(file):
                    with file as total:
                        return total
                def imported():
                    from math import total
                    return total
                def declared():
                    global ✓total
                    ✓total = None
            """,
        }
    )


def test_overrides_are_certain_and_the_rest_of_the_family_is_not(code):
    code.check(
        {
            "a.py": """
                class Base:
                    def ≈save(self): ...
                class Cart(Base):
                    def ★save(self):
                        super().≈save()
                class Gift(Cart):
                    def ✓save(self):
                        super().✓save()
                class Order(Base):
                    def ≈save(self): ...
                class Image:
                    def save(self): ...
                Gift().✓save()
            """,
        }
    )


def test_a_variable_has_the_type_of_each_value_that_can_reach_it(code):
    code.check(
        {
            "a.py": """
                class Cart:
                    def ★save(self): ...
                class Image:
                    def save(self): ...
                def run(flag):
                    item = Cart()
                    item.✓save()
                    item = Image()
                    item.save()
                    if flag:
                        item = Cart()
                    item.≈save()
            """,
        }
    )


def test_a_name_that_may_come_from_elsewhere_is_doubted(code):
    code.check(
        {
            "slow.py": "def ★parse(): ...\n",
            "a.py": """
                try:
                    from speedups import parse
                except ImportError:
                    from slow import ✓parse
                ≈parse()
            """,
        }
    )


def test_comments_strings_and_documents_only_mention(code):
    code.check(
        {
            "a.py": '''
                def ★total():
                    """The ¶total of a cart."""
                # ¶total, but not subtotal or total_due
                print("¶total", f"¶total: {✓total()}")
            ''',
            "README.md": "Call `¶total`.\n",
            "app.js": "¶total()\n",
        }
    )


def test_a_keyword_and_a_class_body_are_told_from_the_method(code):
    code.check(
        {
            "a.py": """
                class Cart:
                    def ★total(self): ...
                    amount = property(✓total)
                    def run(self):
                        def inner(self):
                            return self.≈total()
                        return dict(total=1), self.cart.≈total()
                    @staticmethod
                    def other(self):
                        return self.≈total()
            """,
        }
    )


def test_a_dataclass_field_is_its_keyword(code):
    code.check(
        {
            "a.py": """
                from dataclasses import dataclass
                @dataclass
                class Cart:
                    ★limit: int
                Cart(✓limit=1).✓limit
            """,
        }
    )
