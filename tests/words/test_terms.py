import pytest

from weline_py.words.terms import text_terms


@pytest.mark.parametrize("identifier", ["parseHTTPHeaders", "parse_http_headers", "PARSE_HTTP_HEADERS"])
def test_an_identifier_is_a_term_and_so_is_each_of_its_words(identifier):
    assert text_terms(identifier) == text_terms("parsehttpheaders parsing http header")


def test_chinese_is_cut_into_pairs():
    assert text_terms("创建订单Order") == ["创建", "建订", "订单", "order"]
