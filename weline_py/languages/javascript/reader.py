"""JavaScript and TypeScript: imports, exports, keys and shorthand."""

from tree_sitter import Node

from weline_py.languages.javascript.reader_types import EcmascriptTypes
from weline_py.syntax.nodes import child, children, leaves
from weline_py.syntax.sites.dialect import part, words
from weline_py.syntax.sites.scopes import Binding
from weline_py.syntax.sites.terms import FOREIGN, UNKNOWN, Bound, Imported, Key, Label, Member, Site, Term

_KEY_TAKERS = ("Pick", "Omit", "spyOn", "sinon.stub", "sinon.spy", ".hasOwn", ".hasOwnProperty.call", ".defineProperty")
_MEMBER_SIGNATURES = ("property_signature", "method_signature")
_EXPORT_OBJECTS = ("exports", "module.exports")


class _Ecmascript(EcmascriptTypes):
    def name_site(self, node: Node) -> Site:
        parent = node.parent
        word = self.text(node)
        if parent is None or (outer := parent.parent) is None:
            return super().name_site(node)
        if parent.type == "export_specifier" and outer.parent:
            if part(outer.parent, "source"):
                return self.import_site(node, outer.parent)
            return Site("import", self.term(part(parent, "name")), alias=self.text(part(parent, "alias")) or None)
        if parent.type == "namespace_export":
            return Site("import", FOREIGN)
        if self._is_exported_value(node):
            return Site("reference", self.term(node), alias="default")
        if node.type == "shorthand_property_identifier":
            # Importers know `module.exports = {foo}` by that name, so it is an export and not a key.
            key = None if self._is_exported_value(parent) else Key(self.expected(parent), word)
            return Site("reference", self.term(node), key)
        if node.type == "shorthand_property_identifier_pattern":
            return self._pattern_site(node, node)
        if outer.type == "object_type" and part(parent, "name") == node and not child(parent, "?"):
            return Site("reference", self.meaning(node), is_signature=parent.type in _MEMBER_SIGNATURES)
        if parent.type == "pair_pattern" and part(parent, "key") == node:
            return self._pattern_site(node, parent)
        return super().name_site(node)

    def meaning(self, node: Node) -> Term:
        parent = node.parent
        word = self.text(node)
        if parent is None or (outer := parent.parent) is None:
            return super().meaning(node)
        if node.type == "property_identifier" and outer.type == "object" and part(parent, "value") != node:
            if self._is_exported_value(outer) and self.text(part(parent, "value")) == word:
                return self.term(part(parent, "value"))
            if parent.type in ("pair", "method_definition"):
                return Key(self.expected(outer), word)
        if outer.type == "object_type" and part(parent, "name") == node and parent.type in _MEMBER_SIGNATURES:
            return Member(self.term(outer), word)
        is_export = part(outer, "left") == parent and self.text(part(parent, "object")) in _EXPORT_OBJECTS
        if is_export and self.text(part(outer, "right")) == word:
            return self.term(part(outer, "right"))
        if parent.type == "jsx_attribute":
            return Label(UNKNOWN, word)
        if parent.type.startswith("jsx_") and parent.type.endswith("element") and word[0].islower():
            return FOREIGN
        return super().meaning(node)

    def other_site(self, node: Node, start: int, end: int) -> Site:
        is_whole = node.type == "string_fragment" and node.byte_range == (start, end)
        string = node.parent if is_whole else None
        holder = string.parent if string else None
        if holder and holder.type == "literal_type":
            holder = holder.parent
        if holder and holder.type in ("subscript_expression", "lookup_type"):
            return Site("reference", Member(self.term(part(holder, 0)), self.text(node)))
        if holder and holder.parent and holder.type == "pair" and part(holder, "key") == string:
            return Site("reference", Key(self.expected(holder.parent), self.text(node)))
        if string and (owner := self._owner_of_key(string)):
            return Site("reference", Member(self.term(owner), self.text(node)))
        return super().other_site(node, start, end)

    def _owner_of_key(self, string: Node) -> Node | None:
        """The `T` of `Pick<T, "key">`, and the `x` of `"key" in x` and of `spyOn(x, "key")`."""
        while string.parent and string.parent.type in ("literal_type", "union_type"):
            string = string.parent
        holder = string.parent
        if holder is None:
            return None
        if holder.type == "binary_expression" and child(holder, "in") and part(holder, "left") == string:
            return part(holder, "right")
        if holder.type not in ("type_arguments", "arguments") or part(holder, 1) != string:
            return None
        taker = self.text(part(holder.parent, 0))
        return part(holder, 0) if taker.endswith(_KEY_TAKERS) else None

    def import_of(self, binding: Binding) -> Term | None:
        if binding.binder.role == "import":
            statement = self.scopes.enclosing(binding.name, self.dialect.imports)
            item = self.import_at(binding.name, statement) if statement else None
            return Imported(item) if item else UNKNOWN
        if binding.node.type != "variable_declarator" or not self._takes_from_module(binding):
            return None
        return self.matched(binding.name, binding)

    def exported(self, name: str) -> Term | None:
        for statement in children(self.root, "export_statement", "expression_statement"):
            assignment = child(statement, "assignment_expression")
            left = self.text(part(assignment, "left"))
            right = part(assignment, "right")
            if name == "default" and (child(statement, "default", "=") or left == "module.exports"):
                return self._declared_name(right or part(statement, -1))
            if left in (f"{holder}.{name}" for holder in _EXPORT_OBJECTS):
                return self.term(right)
            if left == "module.exports":
                return self._passed_on(right, name) or Member(self.term(right), name)
            for specifier in leaves(child(statement, "export_clause"), words("export_clause")):
                if self.text(part(specifier, -1)) == name:
                    return self.term(part(specifier, "name"))
        return None

    def _passed_on(self, exports: Node | None, name: str) -> Term | None:
        """The `name` of `{name}` or of `{name: name}`."""
        for entry in children(exports, "shorthand_property_identifier", "pair"):
            key = part(entry, "key") or entry
            value = part(entry, "value") or entry
            if self.text(key) == self.text(value) == name:
                return self.term(value)
        return None

    def _declared_name(self, node: Node | None) -> Term:
        name = part(node, "name")
        return Bound((name.start_byte,), (name.start_byte,)) if name else self.term(node)

    def _is_exported_value(self, node: Node) -> bool:
        parent = node.parent
        if parent is None:
            return False
        assigned = part(parent, "right") == node and self.text(part(parent, "left")) == "module.exports"
        return assigned or (parent.type == "export_statement" and node.type == "identifier")

    def _takes_from_module(self, binding: Binding) -> bool:
        value = next(leaves(part(binding.node, "value"), words("await_expression parenthesized_expression")), None)
        callee = part(part(value, "object") or value, "function")
        return callee is not None and callee.child_count < 2 and self.text(callee) in ("require", "import")

    def _pattern_site(self, key: Node, entry: Node) -> Site:
        """A key in `const {key} = value` or in `const {key: local} = value`."""
        binding = self.scopes.binding_of(entry)
        member = self.matched(entry, binding) if binding else Member(UNKNOWN, self.text(key))
        if binding and self._takes_from_module(binding):
            return Site("import", member, alias=self.text(part(entry, "value")) or None)
        return Site("reference", self.term(key), member) if entry == key else Site("reference", member)


READER = _Ecmascript
