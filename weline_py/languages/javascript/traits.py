"""Where generic code must treat JavaScript differently."""

from weline_py.languages.record import Traits

TRAITS = Traits(has_test_callbacks=True, imports_by_alias=True)
