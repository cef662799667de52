import pytest

from tests.graph.marks import Code
from weline_py.index import Index


@pytest.fixture
def code(repo, settings):
    index = Index(repo.workspace, settings)
    yield Code(repo, index)
    index.close()
