"""How each language finds a name outside of a function: imports, packages and namespaces. Outlines only."""

from weline_py.graph.files import Files
from weline_py.graph.linking.ecmascript import EcmascriptLinker
from weline_py.graph.linking.flat import BashLinker, CLinker, RubyLinker, SwiftLinker
from weline_py.graph.linking.go import GoLinker
from weline_py.graph.linking.linker import Evaluate, Linker
from weline_py.graph.linking.namespaces import CSharpLinker, JvmLinker, PhpLinker
from weline_py.graph.linking.python import PythonLinker
from weline_py.graph.linking.rust import RustLinker

_LINKERS = (
    BashLinker,
    CLinker,
    CSharpLinker,
    EcmascriptLinker,
    GoLinker,
    JvmLinker,
    PhpLinker,
    PythonLinker,
    RubyLinker,
    RustLinker,
    SwiftLinker,
)


class Linkers:
    """Languages that can call each other share a linker."""

    def __init__(self, files: Files, evaluate: Evaluate) -> None:
        self._files = files
        self._other = Linker(files, evaluate)
        linkers = [kind(files, evaluate) for kind in _LINKERS]
        self._by_language = {language: linker for linker in linkers for language in linker.languages}

    def of(self, path: str) -> Linker:
        return self._by_language.get(self._files.language(path), self._other)
