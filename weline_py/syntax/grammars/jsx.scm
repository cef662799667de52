(jsx_opening_element name: (_) @use (#not-match? @use "^[a-z][^.]*$"))
(jsx_self_closing_element name: (_) @use (#not-match? @use "^[a-z][^.]*$"))
