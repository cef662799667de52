"""What a rename is told to write, and what stands in its way."""

import pytest


@pytest.mark.parametrize(
    ("path", "before", "after"),
    [
        ("a.js", "export function ★old() {}\nsend({ old })", "export function new_() {}\nsend({ old: new_ })"),
        (
            "a.ts",
            "interface A { ★old: 1 }\nfunction f({ old }: A): A { return { old } }",
            "interface A { new_: 1 }\nfunction f({ new_: old }: A): A { return { new_: old } }",
        ),
        ("a.js", "function ★old() {}\nexport { old }", "function new_() {}\nexport { new_ }"),
        (
            "lib.rs",
            "struct A { ★old: u8 }\nfn f(A { old }: A) -> A { A { old } }",
            "struct A { new_: u8 }\nfn f(A { new_: old }: A) -> A { A { new_: old } }",
        ),
        ("a.py", "def ★old(): ...\r\nprint('订单', old)\r\n", "def new_(): ...\r\nprint('订单', new_)\r\n"),
    ],
)
def test_shorthand_is_expanded_and_all_else_is_kept(code, path, before, after):
    assert code.renamed({path: before}, "new_") == {path: after}


def test_an_alias_keeps_its_name(code):
    files = {
        "a.js": "export default function ★old() {}",
        "b.js": "import other from './a'\nother()",
        "c.js": "export { default as third } from './a'",
    }
    assert code.renamed(files, "new_") == files | {"a.js": "export default function new_() {}"}


@pytest.mark.parametrize(
    ("files", "expected"),
    [
        ({"a.py": "def ★old(): ...\ndef taken(): ..."}, [("a.py", 2)]),
        ({"a.py": "def ★old(): ...\ndef f(taken):\n    old()"}, [("a.py", 2)]),
        ({"a.py": "def ★old(): ...\ndef f(taken):\n    taken()"}, []),
        ({"a.py": "def ★old(): ...", "b.py": "from a import old\ndef taken(): ..."}, [("b.py", 2)]),
        ({"a.py": "def ★old(): ...", "b.py": "from a import old as mine\ndef taken(): ..."}, []),
        ({"a.py": "def ★old(): ...\nfrom os import taken"}, [("a.py", 2)]),
        ({"a.js": "function ★old() {}\ntaken()"}, [("a.js", 2)]),
        ({"a.py": "class A:\n    def ★old(self): ...\nclass B(A):\n    def taken(self): ..."}, [("a.py", 4)]),
        ({"a.py": "class A:\n    def taken(self): ...\nclass B(A):\n    def ★old(self): ..."}, [("a.py", 2)]),
        ({"a.py": "class A:\n    def taken(self): ...\nclass B:\n    def ★old(self): ..."}, []),
        ({"a.py": "class A:\n    def ★old(self):\n        self.taken = 1"}, [("a.py", 1)]),
        ({"a.php": "<?php class A { public $taken; function ★old() {} }"}, []),
        ({"a.go": "package a\nfunc ★old() {}", "b.go": "package a\nvar taken = 1"}, [("b.go", 2)]),
        ({"A.java": "class A {\n int ★old;\n int f(int taken) { return old; } }"}, [("A.java", 3)]),
        ({"lib.rs": "fn ★old() {}\nfn f() { let taken = 1; old() }"}, [("lib.rs", 2)]),
    ],
)
def test_a_name_collides_only_where_it_would_change_a_meaning(code, files, expected):
    symbols = [code.write(files)]
    collisions = code.graph.collisions(symbols, "taken", code.graph.uses(symbols))
    assert [(collision.path, collision.line) for collision in collisions] == expected
