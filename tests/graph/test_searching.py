"""Which bytes a search reads, and what it does with odd ones."""

FILES = {"a.py": "def ★total(): ...\n", "b.py": "from a import total\ntotal()\n"}


def certain(uses):
    return [(found.path, found.line, found.kind) for found in uses.occurrences if found.certain]


def test_each_use_has_its_kind(code):
    expected = [("a.py", 1, "definition"), ("b.py", 1, "import"), ("b.py", 2, "call")]
    assert certain(code.graph.uses([code.write(FILES)])) == expected


def test_a_file_saved_since_the_last_refresh_is_read_as_it_is_now(code):
    symbol = code.write(FILES)
    code.graph.uses([symbol])
    code.repo.write({"b.py": "from elsewhere import total\ntotal()\n", "a.py": "\n\ndef total(): ...\n"})
    assert certain(code.graph.uses([symbol])) == [("a.py", 3, "definition")]


def test_an_answer_is_not_kept_past_a_refresh(code):
    symbol = code.write(FILES)
    code.graph.uses([symbol])
    code.write({"c.py": "import a\na.total()\n"})
    assert ("c.py", 2, "call") in certain(code.graph.uses([symbol]))


def test_given_contents_take_the_place_of_the_disk_for_one_question(code):
    symbol, draft = code.write(FILES), {"b.py": b"", "new.py": b"from a import total\n"}
    assert certain(code.graph.uses([symbol], contents=draft)) == [("a.py", 1, "definition"), ("new.py", 1, "import")]
    assert ("b.py", 2, "call") in certain(code.graph.uses([symbol]))


def test_a_search_that_runs_out_of_time_names_what_it_left(code):
    symbol = code.write(FILES)
    hurried = code.graph.uses([symbol], seconds=0)
    assert (hurried.unread, hurried.complete) == (("b.py",), False)
    assert len(certain(code.graph.uses([symbol]))) == 3


def test_circles_of_imports_and_bases_end(code):
    code.check(
        {
            "a.py": "from b import *\nclass A(B):\n    def ★save(self): ...\nA().✓save()\nx = y\ny = x\nx.≈save()\n",
            "b.py": "from a import *\nclass B(A): ...\n",
        }
    )


def test_very_deep_code_goes_by_name(code):
    code.check({"a.js": "function ★total() {}\n" + "[\n" * 2000 + "≈total" + "]\n" * 2000})


def test_a_name_inside_a_longer_one_of_another_script_is_no_use(code):
    code.check({"a.py": "def ★total(): ...\ntotal金额 = ✓total()\n"})
