"""TypeScript."""

from dataclasses import replace

import tree_sitter_typescript

from weline_py.syntax.grammars import javascript

GRAMMAR = replace(
    javascript.GRAMMAR, load=tree_sitter_typescript.language_typescript, queries=("ecmascript", "typescript")
)
