"""Writing the source of a learner's package: the core up to a chapter, with their answers in it."""

import ast
import builtins
from collections.abc import Container, Iterable
from itertools import takewhile

import regex

from minitok.course.building.answers import Answer
from minitok.course.building.manifest import built, core_files, given_files
from minitok.course.notebooks.definitions import definitions, first_line_index, replace_definitions
from minitok.course.notebooks.renaming import renamed
from minitok.course.notebooks.statements import global_names, split_import

Files = dict[str, str]  # each file's name and its text


def imports_in(source: str) -> list[ast.Import | ast.ImportFrom]:
    body = ast.parse(source).body
    return [node for node in body if isinstance(node, ast.Import | ast.ImportFrom)]


def with_docstring(theirs: str, ours: str) -> str:
    """Their function or class, with our docstring if it has none."""
    their_node, our_node = ast.parse(theirs).body[-1], ast.parse(ours).body[-1]
    kinds = (ast.FunctionDef, ast.ClassDef)
    if not (isinstance(their_node, kinds) and isinstance(our_node, kinds)):
        return theirs
    if ast.get_docstring(their_node) or not ast.get_docstring(our_node):
        return theirs
    lines = theirs.split("\n")
    first = their_node.body[0]
    at = first_line_index(first)
    line = lines[at].encode()  # as bytes, because that is what columns count
    indent, rest = line[: first.col_offset].decode(), line[first.col_offset :].decode()
    if indent.strip():  # the body is on the line of the def, so give it a line of its own
        lines[at : at + 1] = [indent.rstrip(), "    " + rest]
        indent = "    "
        at += 1
    while lines[at - 1].strip()[:1] in ("#", ""):  # it goes above their comments
        at -= 1
    lines.insert(at, f"{indent}{ast.get_source_segment(ours, our_node.body[0])}")
    return "\n".join(lines)


def missing_helpers(source: str, answer: Answer) -> list[str]:
    """The answer's helpers that the file it goes into does not have already."""
    import_from_itself = f"from .{built()[answer.name].module} import "
    present = {ast.unparse(each) for node in imports_in(source) for each in split_import(node)}
    for name, definition in definitions(source).items():
        present.add(import_from_itself + name)
        if definition.text.startswith("def "):
            present.add(definition.text)
    # A file cannot import from itself, so `import a as b` becomes `b = a`.
    aliasing = regex.compile(rf"^{regex.escape(import_from_itself)}(\w+) as (\w+)$")
    return [aliasing.sub(r"\2 = \1", text) for text in answer.helpers if text not in present]


def is_import_or_docstring(node: ast.stmt) -> bool:
    is_text = isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant)
    return is_text or isinstance(node, ast.Import | ast.ImportFrom)


def with_new_imports(source: str, new_imports: list[str]) -> str:
    """Add import lines after the docstring and the imports that the file starts with."""
    head = list(takewhile(is_import_or_docstring, ast.parse(source).body))
    end = head[-1].end_lineno if head else 0
    lines = source.split("\n")
    return "\n".join([*lines[:end], *new_imports, *lines[end:]])


def with_answer(source: str, answer: Answer) -> str:
    """Put an answer and its helpers in a file. A helper whose name is taken gets a longer one."""
    helpers = missing_helpers(source, answer)
    taken = global_names(source).binds | set(dir(builtins))
    clashes = {name for text in helpers for name in global_names(text).binds} & taken
    new_names = {name: f"{name}_for_{answer.name}" for name in clashes - {answer.name}}
    helpers = [renamed(text, new_names) for text in helpers]
    new_imports = [text for text in helpers if text.startswith(("from ", "import "))]
    parts = [text for text in helpers if text not in new_imports]
    parts.append(with_docstring(renamed(answer.text, new_names), built()[answer.name].text))
    source = replace_definitions(source, {answer.name: "\n\n\n".join(parts)})
    return with_new_imports(source, new_imports)


def with_only_imports_of(source: str, wanted: Container[str]) -> str:
    """Drop the imports of all other names, and close the gaps that are left."""
    lines = source.split("\n")
    for node in reversed(imports_in(source)):
        kept = [each for each in node.names if (each.asname or each.name.split(".")[0]) in wanted]
        if kept != node.names:
            node.names = kept
            lines[node.lineno - 1 : node.end_lineno] = [ast.unparse(node)] if kept else []
    source = regex.sub(r"\n{3,}(?=from |import )", "\n\n", "\n".join(lines))
    return regex.sub(r"\n{4,}", "\n\n\n", source).rstrip() + "\n"


def without_unused_imports(source: str) -> str:
    return with_only_imports_of(source, global_names(source).uses)


def init_file(names: Container[str]) -> str:
    """The core's __init__.py, importing and listing only these names."""
    source = with_only_imports_of(core_files()["__init__.py"], names)
    source = regex.sub(r' ?"(\w+)",', lambda name: name[0] if name[1] in names else "", source)
    return regex.sub(r"(?m)^ +\n", "", source)  # lines of the list that are now empty


def imported_files(source: str) -> set[str]:
    """The files of the core that this one imports from."""
    modules = set()
    for node in imports_in(source):
        match node:
            case ast.ImportFrom(level=1, module=str(module)):  # from .bpe import BPE
                modules.add(module)
            case ast.ImportFrom(level=1):  # from . import bpe
                modules.update(each.name for each in node.names)
    return {f"{module}.py" for module in modules}


def with_files_needed(files: Files) -> Files:
    """Add our version of each file that these import, and that a later chapter builds."""
    needed = {file for source in files.values() for file in imported_files(source)} - files.keys()
    if not needed:
        return files
    return with_files_needed(files | {file: core_files()[file] for file in sorted(needed)})


def assemble(answers: Iterable[Answer], through: int) -> Files:
    """The package's files after chapter `through`, with these answers in place of our code."""
    so_far = {name: each for name, each in built().items() if each.chapter <= through}
    files = {each.file: core_files()[each.file] for each in so_far.values()}
    for file, source in files.items():
        if later := definitions(source).keys() - so_far.keys():
            shorter = replace_definitions(source, dict.fromkeys(later, ""))
            files[file] = without_unused_imports(shorter)
    for answer in answers:
        if answer.name in so_far:
            file = so_far[answer.name].file
            files[file] = without_unused_imports(with_answer(files[file], answer))
    files |= given_files(through)
    names = {name for source in files.values() for name in definitions(source)}
    modules = {file.removesuffix(".py") for file in files}
    exported = names | modules | {"Tokenizer"}  # every recipe returns one
    return {"__init__.py": init_file(exported)} | with_files_needed(files)
