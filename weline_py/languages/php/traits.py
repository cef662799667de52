"""Where generic code must treat PHP differently."""

from weline_py.languages.record import Traits

TRAITS = Traits(
    handle_separator="::",
    variable_sigil="$",
    ignores_case=True,
    has_independent_methods=True,
    fragment_prefix=b"<?php\n",
    namespace_is_folder=True,
    module_files=("{}.php",),
)
