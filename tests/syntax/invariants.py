"""What holds for the outline of any file, however broken."""


def assert_spans_nest(found, data):
    floors = {}
    for position, symbol in enumerate(found.symbols):
        assert floors.get(symbol.parent, 0) <= symbol.start_byte <= symbol.name_byte <= symbol.end_byte, symbol
        assert symbol.start_byte < symbol.end_byte <= len(data), symbol
        if symbol.parent is not None:
            assert symbol.parent < position
            assert symbol.end_byte <= found.symbols[symbol.parent].end_byte, symbol
        floors[symbol.parent], floors[position] = symbol.end_byte, symbol.start_byte
        assert symbol.start_line == data.count(b"\n", 0, symbol.start_byte) + 1, symbol
        assert symbol.end_line == data.count(b"\n", 0, symbol.end_byte - 1) + 1, symbol
        assert len(symbol.signature) <= 200 and "\n" not in symbol.signature + symbol.qualified_name, symbol
