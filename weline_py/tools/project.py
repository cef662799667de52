"""One work tree, with the parts of the engine that serve it. Each is made on first use."""

from functools import cached_property
from typing import TYPE_CHECKING

from weline_py.config import Settings
from weline_py.graph import Graph
from weline_py.index import Index
from weline_py.retrieval.assembly import Retriever
from weline_py.workspace import Workspace

if TYPE_CHECKING:
    from weline_py.editing import Editor
    from weline_py.language_servers.pool import Pool


class OpenProject:
    def __init__(self, workspace: Workspace, settings: Settings) -> None:
        self.workspace = workspace
        self.settings = settings
        self.index = Index(workspace, settings)
        self.graph = Graph(self.index)
        self.retriever = Retriever(self.index, self.graph)
        self._servers = _servers_of(self.index, settings)
        self.offered: set[str] = set()  # The lessons that bundles have carried.
        self.offered_at: int | None = None  # How many changes the lessons had seen by then.

    @cached_property
    def editor(self) -> "Editor":
        from weline_py.editing import Editor

        return Editor(self.index, self.graph, self.settings, self._servers)

    def has_unsettled_edit(self) -> bool:
        from weline_py.editing.unsettled import unsettled_entries

        return bool(unsettled_entries(self.workspace, self.settings))

    def stop_servers(self) -> None:
        if self._servers:
            self._servers.close()


def _servers_of(index: Index, settings: Settings) -> "Pool | None":
    if not settings.language_servers:
        return None
    from weline_py.language_servers.known import configured_for
    from weline_py.language_servers.pool import Pool

    own = configured_for(index.workspace, settings)
    return Pool(own, index) if own else None
