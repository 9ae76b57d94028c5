"""Compare the functions that fixmine finds in source trees with those of independent parsers.

    python bench/boundaries.py LANGUAGE TREE... [--list]

Python is checked against `ast` and Java against tree-sitter, by name and both lines. Other languages are
checked against the functions on whose name and last line Universal Ctags and lizard agree.
"""

import argparse
import ast
import json
import re
import subprocess
import time
import warnings
from collections import defaultdict
from pathlib import Path

import lizard
import tree_sitter
import tree_sitter_java

from fixmine.errors import UnusableError
from fixmine.syntax.detection import detect_language
from fixmine.syntax.languages import load

KEYWORDS = set("""if else for while do switch case return sizeof catch void int char defined struct""".split())
JAVA = tree_sitter.Parser(tree_sitter.Language(tree_sitter_java.language()))
JAVA_FUNCTIONS = {"method_declaration", "constructor_declaration", "compact_constructor_declaration"}


def line_of(code, offset):
    return code.count(b"\n", 0, offset) + 1


def by_ast(code):
    def walk(node):
        for child in ast.iter_child_nodes(node):
            if isinstance(child, ast.FunctionDef | ast.AsyncFunctionDef):
                yield child.name, min(n.lineno for n in [child, *child.decorator_list]), child.end_lineno
            elif isinstance(child, ast.Assign | ast.AnnAssign) and isinstance(child.value, ast.Lambda):
                target = child.targets[0] if isinstance(child, ast.Assign) else child.target
                if name := getattr(target, "id", None) or getattr(target, "attr", None):
                    yield name, child.lineno, child.end_lineno
            elif not isinstance(child, ast.expr):
                yield from walk(child)

    try:
        with warnings.catch_warnings(action="ignore"):
            return set(walk(ast.parse(code)))
    except (SyntaxError, ValueError):
        return None


def by_tree_sitter(code):
    root = JAVA.parse(code).root_node
    found, nodes = set(), [root]
    while nodes:
        node = nodes.pop()
        named = node if node.type in JAVA_FUNCTIONS and node.child_by_field_name("body") else None
        if node.type in ("field_declaration", "constant_declaration"):
            declarator = node.child_by_field_name("declarator")
            value = declarator.child_by_field_name("value")
            named = declarator if value and value.type == "lambda_expression" else None
        if named:
            name = named.child_by_field_name("name").text.decode(errors="backslashreplace")
            found.add((name, line_of(code, node.start_byte), line_of(code, node.end_byte)))
        else:
            nodes += node.named_children
    return None if root.has_error else found


def by_ctags(paths):
    command = ["ctags", "--output-format=json", "--fields=+ne", "--sort=no", "-f", "-", "-L", "-"]
    listing = "\n".join(map(str, paths))
    output = subprocess.run(command, input=listing, capture_output=True, errors="replace", check=True).stdout
    found = defaultdict(set)
    for tag in map(json.loads, output.splitlines()):
        if "end" in tag:
            found[tag["path"]].add((bare(tag["name"]), tag["end"]))
    return found


def by_lizard(path, code):
    analysis = lizard.analyze_file.analyze_source_code(str(path), code.decode(errors="replace"))
    return {(bare(function.name), function.end_line) for function in analysis.function_list}


def bare(name):
    return re.split(r"::|\.", name.replace(" ", ""))[-1]


def compare(language, tree, list_differences):
    family = {"c", "cpp"} if language in ("c", "cpp") else {language}
    paths = [path for path in sorted(tree.rglob("*")) if path.is_file() and not path.is_symlink()]
    sources = {path: code for path in paths if detect_language(path.name, code := path.read_bytes()) in family}
    exact = {"python": by_ast, "java": by_tree_sitter}.get(language)
    tags = None if exact else by_ctags(sources)
    expected_count = found_count = listed = keywords = seconds = 0
    for path, code in sources.items():
        expected = exact(code) if exact else tags[str(path)] & by_lizard(path, code)
        if expected is None:
            continue
        started = time.process_time()
        try:
            functions = load(language).parse(code, None).functions
        except UnusableError as error:
            print(f"  {path}: {error}")
            functions = []
        seconds += time.process_time() - started
        ours = {(f.name, line_of(code, f.start), line_of(code, f.end)) for f in functions}
        ours = ours if exact else {(bare(name), last) for name, _, last in ours}
        expected_count += len(expected)
        found_count += len(expected & ours)
        listed += len(ours)
        keywords += sum(function.name in KEYWORDS for function in functions if "c" in family)
        if list_differences:
            for function in sorted(expected - ours):
                print("  missed", path, *function)
            for function in sorted(ours - (expected if exact else tags[str(path)] | by_lizard(path, code))):
                print("  only ours", path, *function)
    print(
        f"{tree.name}: found {found_count} of {expected_count} ({found_count / expected_count:.2%}); "
        f"{listed} listed, {keywords} named after a C keyword; "
        f"{sum(map(len, sources.values())) / 1e6:.1f} MB in {seconds:.2f} s"
    )


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("language")
    parser.add_argument("trees", nargs="+", type=Path)
    parser.add_argument("--list", action="store_true", help="print each difference")
    options = parser.parse_args()
    for tree in options.trees:
        compare(options.language, tree, options.list)
