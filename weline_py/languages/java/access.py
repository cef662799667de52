"""Make public what two Java files shared through their package, once they are in different ones."""

import re
from collections.abc import Iterator

from tree_sitter import Node

from weline_py.languages.code import Code, ancestors, children, descendants, span
from weline_py.languages.java.type_names import TYPES, JavaPackages
from weline_py.languages.moving import MoveError, Moves, some
from weline_py.languages.naming import stem_of

_MEMBERS = ("method_declaration", "field_declaration", "constructor_declaration", "compact_constructor_declaration")
_OPEN_BODIES = ("interface_body", "annotation_type_body")
_SUPERTYPES = ("superclass", "super_interfaces", "extends_interfaces")
_CAPITALISED = re.compile(r"\b[A-Z][\w$]*")


def widen_access(moves: Moves, packages: JavaPackages) -> None:
    widener = _Widener(moves, packages)
    for package in dict.fromkeys(map(packages.old, packages.changed)):
        members = packages.members(package)
        for owner in members:
            parted = [user for user in members if packages.new(user) != packages.new(owner)]
            if "/test/" not in f"/{owner}":
                widener.open_to(owner, parted)
            else:
                widener.open_to(owner, [user for user in parted if "/main/" not in f"/{user}"])
    if widener.widened:
        moves.notes.append(f"Made public, since another package now uses them: {some(widener.widened, 10)}.")


def _access(code: Code, node: Node) -> str:
    words = [code.text(word) for modifiers in children(node, "modifiers") for word in modifiers.children]
    if node.parent and node.parent.type in _OPEN_BODIES and "private" not in words:
        return "public"
    if node.type == "constructor_declaration" and node.parent and node.parent.type == "enum_body_declarations":
        return "private"
    return next((word for word in words if word in ("public", "protected", "private")), "")


def _declarations(code: Code, holder: Node) -> Iterator[Node]:
    """The types and members that another file could reach."""
    for node in holder.named_children:
        if node.type == "enum_body_declarations":
            yield from _declarations(code, node)
        elif node.type in (*TYPES, *_MEMBERS) and _access(code, node) != "private":
            yield node
            body = node.child_by_field_name("body")
            if body and node.type in TYPES:
                yield from _declarations(code, body)


def _names(code: Code, node: Node) -> list[str]:
    return [code.field(one, "name") for one in node.children_by_field_name("declarator") or [node]]


def _holder(node: Node) -> Node:
    """A type, an anonymous class or an enum's constant."""
    return next(
        (one for one in ancestors(node) if one.type in (*TYPES, "object_creation_expression", "enum_constant")), node
    )


def _supertypes(code: Code, holder: Node) -> set[str]:
    if holder.type == "enum_constant":
        return {code.field(_holder(holder), "name")}
    clauses = [*children(holder, *_SUPERTYPES), *holder.children_by_field_name("type")]
    text = " ".join(map(code.text, clauses))
    while (shorter := re.sub(r"<[^<>]*>", "", text)) != text:
        text = shorter
    return set(_CAPITALISED.findall(text))


class _Widener:
    def __init__(self, moves: Moves, packages: JavaPackages) -> None:
        self._moves = moves
        self._packages = packages
        self._subtypes: dict[str, list[tuple[Code, Node]]] = {}
        self.widened: list[str] = []

    def open_to(self, owner: str, users: list[str]) -> None:
        if not users:
            return
        code = self._packages.file(owner).code
        for node in _declarations(code, code.root):
            if node.type in TYPES:
                self._refuse_parted_sealed(code, node, users)
            if _access(code, node) != "public" and any(self._is_needed(code, node, user) for user in users):
                self._widen(code, node)

    def _refuse_parted_sealed(self, code: Code, node: Node, users: list[str]) -> None:
        permitted = set(_CAPITALISED.findall(code.field(node, "permits")))
        for user in users:
            if permitted & self._packages.file(user).top_types.keys():
                name = code.field(node, "name")
                raise MoveError(f"{name} is sealed, so {user} must stay in its package. Move the two together.")

    def _is_needed(self, code: Code, node: Node, user: str) -> bool:
        if node.type in TYPES:
            return self._needs_type(code, node, user)
        if "constructor" in node.type:
            return self._needs_constructor(code, node, user)
        for name in _names(code, node):
            if name not in self._packages.file(user).words:
                continue
            if _access(code, node) == "protected" and self._only_inherits(name, user):
                continue
            if self._may_use(code, name, user):
                return True
        return False

    def _may_use(self, code: Code, name: str, user: str) -> bool:
        users = self._moves.users(code.path, name)
        return users is None or user in users

    def _needs_type(self, code: Code, node: Node, user: str) -> bool:
        """Whether a file needs the type, even without naming it: it may call a member on a method's result."""
        name = code.field(node, "name")
        file = self._packages.file(user)
        if name in file.words and name not in file.top_types:
            return name in file.free_names or self._may_use(code, name, user)
        body = node.child_by_field_name("body")
        if body is None:
            return False
        members = [one for member in _declarations(code, body) for one in _names(code, member)]
        if not any(member in file.words and self._may_use(code, member, user) for member in members):
            return False
        for other in map(self._packages.file, self._moves.holding([name], ".java")):
            for declaration in other.code.find("method_declaration", "field_declaration"):
                gives_one = name in _CAPITALISED.findall(other.code.field(declaration, "type"))
                if gives_one and not file.words.isdisjoint(_names(other.code, declaration)):
                    return True
        return False

    def _needs_constructor(self, code: Code, node: Node, user: str) -> bool:
        name = code.field(node, "name")
        file = self._packages.file(user)
        if name not in file.words:
            return False
        is_protected = _access(code, node) == "protected"
        parameters = node.child_by_field_name("parameters")
        count = len(children(parameters, "formal_parameter"))
        takes_any = parameters is None or bool(children(parameters, "spread_parameter"))
        for one in file.code.find("object_creation_expression", "class_declaration"):
            if name not in _supertypes(file.code, one) or (is_protected and children(one, "class_body")):
                continue
            arguments = one.child_by_field_name("arguments")
            if arguments is None or takes_any:
                return True
            if count == sum("comment" not in argument.type for argument in arguments.named_children):
                return True
        return re.search(rb"\b%b(?:<[^>]*>)?\s*::\s*new\b" % re.escape(name.encode()), file.code.data) is not None

    def _only_inherits(self, name: str, user: str) -> bool:
        """A subclass in any package may use a protected member on itself."""
        file = self._packages.file(user)
        if any(
            "static" in file.code.text(node) and re.search(rf"\b{re.escape(name)}\b", file.code.text(node))
            for node in file.imports
        ):
            return False
        for word in file.code.find("identifier"):
            if file.code.text(word) != name or word.parent is None or word.parent.start_byte == word.start_byte:
                continue
            receiver = file.code.field(word.parent, "object")
            if word.parent.type == "method_reference":
                receiver = file.code.text(word.parent.children[0])
            if receiver not in ("", "this", "super"):
                return False
        return True

    def _heirs(self, name: str) -> list[tuple[Code, Node]]:
        if name not in self._subtypes:
            found = self._subtypes[name] = []
            for path in self._moves.holding([name], ".java"):
                code = self._packages.file(path).code
                for holder in code.find(*TYPES, "object_creation_expression", "enum_constant"):
                    if children(holder, "class_body", "enum_body", "interface_body") and name in _supertypes(
                        code, holder
                    ):
                        found.append((code, holder))
                        found += self._heirs(code.field(holder, "name")) if holder.type in TYPES else []
        return self._subtypes[name]

    def _widen(self, code: Code, node: Node) -> None:
        name = _names(code, node)[0]
        is_top = node.parent == code.root
        if is_top and name != stem_of(self._moves.destination(code.path)):
            raise MoveError(
                f"{name} at {code.place(node.start_byte)} is package-private, and another package would use it. It "
                "cannot be public without a file of its own: give it one first, or move its users too."
            )
        self._make_public(code, node)
        owner = code.field(_holder(node), "name")
        full_name = name if is_top else f"{owner}.{name}"
        self.widened.append(full_name)
        if node.type != "method_declaration":
            return
        # An override may not be less visible than what it overrides.
        for home, heir in self._heirs(owner):
            for method in (one for one in descendants(heir) if one.type == node.type and _holder(one) == heir):
                if home.field(method, "name") == name and _access(home, method) in ("", "protected"):
                    self._make_public(home, method)

    def _make_public(self, code: Code, node: Node) -> None:
        words = [word for modifiers in children(node, "modifiers") for word in modifiers.children]
        if protected := [word for word in words if word.type == "protected"]:
            self._moves.replace(code.path, span(protected[0]), "public")
            return
        following = [*words, *(child for child in node.children if child.type != "modifiers")]
        first = next(one for one in following if "annotation" not in one.type and "comment" not in one.type)
        self._moves.insert(code.path, first.start_byte, "public ")
