import json
import random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from fixmine.changes.facts import facts_of
from fixmine.evidence.from_code import annotate
from fixmine.evidence.roles import role_of
from fixmine.labels.scorer.edits import read_edit
from fixmine.labels.scorer.forms import Form
from fixmine.labels.scorer.model import MODEL_PATH, Forest
from fixmine.pipeline.labelling import assess
from fixmine.records import Grounds

from helpers.extraction import extract
from helpers.repos import c_function


def facts(repo, commit_id):
    commit = extract(repo, commit_id)
    roles = {file.path: role_of(file) for file in commit.files}
    return facts_of(commit, Grounds([], True), roles, annotate(commit, roles))


def verdicts(repo, commit_id):
    commit = facts(repo, commit_id)
    by_id = assess(commit).verdicts.functions
    return {function.name: by_id[function.id] for function in commit.functions}


@pytest.mark.parametrize(
    ("old", "new", "form"),
    [
        ("", "if (i > size) return -1;", Form.GUARD),
        ("", "if (flag) flush();", Form.BRANCH),
        ("step(i);", "err = step(i); if (err) goto out;", Form.ERROR),
        ("if (p) use(p);", "if (p && i < n) use(p);", Form.CONDITION),
        ("emit(name);", "emit(escapeHtml(name));", Form.PROTECTION),
        ("strcpy(a, b);", "strlcpy(a, b, n);", Form.CALL_SWAP),
        ("int total;", "size_t total;", Form.TYPE),
        ("p = malloc(n);", "p = malloc(n + 1);", Form.ARITHMETIC),
        ("step(a);", "step(a, limit);", Form.ARGUMENT),
        ("", "s->depth = 0;", Form.ASSIGNMENT),
        ("", 'log_debug("here");', Form.REPORT),
        ("", "logged_in = 0;", Form.ASSIGNMENT),
        ("if (strict > 0) verify(host);", "verify(host);", Form.UNCONDITIONAL),
        ("step(a);", "", Form.DELETION),
        ("/* one\n\tif two */ a();", "/* one\n\tif three return */ b();", Form.CALL_SWAP),
    ],
)
def test_the_form_of_an_edit(repo, old, new, form):
    before, after = (c_function("f", "start();", line, "finish();") for line in (old, new))
    (function,) = facts(repo, repo.fix("a.c", before, after)).functions
    assert [run.form for run in read_edit(function).runs] == [form]


@pytest.mark.parametrize(
    ("path", "code", "new"),
    [
        ("a.js", "function f(x) {\n  return fetch(`https://h/${%s}`);\n}\n", "encodeURIComponent(x)"),
        ("a.rb", "def f(x)\n  `ls #{%s}`\nend\n", "Shellwords.escape(x)"),
        ("a.rb", 'def f(x)\n  system("ls #{%s}")\nend\n', "Shellwords.escape(x)"),
        ("a.py", 'def f(x):\n    run(f"""DELETE\n    WHERE a = {%s}""")\n', "quote(x)"),
        ("a.php", "<?php function f() { ?>\n<a href=http://x/<?= %s ?>>\n<?php }\n", "htmlspecialchars($x)"),
        ("a.js", "function f(x) {\n  return [" + "1, " * 900 + "%s];\n}\n", "escape(x)"),
    ],
)
def test_escaping_is_seen_in_text_that_looks_like_a_comment_or_a_string(repo, path, code, new):
    (function,) = facts(repo, repo.fix(path, code % ("$x" if "$x" in new else "x"), code % new)).functions
    assert [run.form for run in read_edit(function).runs] == [Form.PROTECTION]


@pytest.mark.parametrize(
    ("after", "forms"),
    [
        ('def f(a):\n    """Doc."""\n    if a:\n        use(a)\n    check(a)\n', [Form.MOVE]),
        ('def f(a):\n    """Doc."""\n    if a:\n        check(a)\n        use(a)\n', [Form.MOVE, Form.MOVE]),
        ('def f(a):\n    """If not, return."""\n    if a:\n        use(a, 1)\n        check(a)\n', [Form.ARGUMENT]),
    ],
)
def test_moved_code_is_a_change_and_a_docstring_is_none(repo, after, forms):
    before = 'def f(a):\n    """Doc."""\n    if a:\n        use(a)\n        check(a)\n'
    (function,) = facts(repo, repo.fix("a.py", before, after)).functions
    assert [run.form for run in read_edit(function).runs] == forms


def test_a_new_decorator_is_no_change_of_signature(repo):
    view = "def delete(request):\n    return remove(request.item)\n"
    verdict = verdicts(repo, repo.fix("views.py", view, "@login_required\n" + view))["delete"]
    assert verdict.reason.startswith("It adds an annotation or decorator before line 1")


def test_the_function_that_gains_the_check_is_told_from_the_callers_that_pass_its_new_argument(repo):
    copy = "int copy_name(char *to, char *from%s)\n{\n\tint length = from[0];\n%s\tmemcpy(to, from, length);\n}\n"
    callers = "".join(c_function(name, "prepare();", "return copy_name(buffer, input%s);") for name in ("a", "b", "c"))
    before = copy % ("", "") + callers % (("",) * 3)
    after = copy % (", int size", "\tif (length > size)\n\t\treturn -1;\n") + callers % ((", 64",) * 3)
    found = verdicts(repo, repo.fix("a.c", before, after, "Fix an overflow in copy_name"))
    assert [str(found[name].kind) for name in ("copy_name", "a", "b", "c")] == ["fix", "support", "support", "support"]
    assert found["copy_name"].label == "vulnerable"
    assert (
        found["copy_name"].reason == "It adds a check with an early exit after line 3, and the commit message names it."
    )
    assert found["a"].reason == (
        "It adds or drops an argument at line 9, and it calls a function whose signature the commit changes."
    )


def test_the_same_escaping_in_many_siblings_is_a_fix_in_each(repo):
    code = "".join(
        f"def {name}(request):\n    return page({{0}}request.{name}{{1}})\n\n" for name in ("title", "body", "tag")
    )
    found = verdicts(repo, repo.fix("views.py", code.format("", ""), code.format("html.escape(", ")"), "Fix XSS"))
    assert [verdict.label for verdict in found.values()] == ["vulnerable"] * 3


def test_a_function_is_not_vulnerable_just_for_being_alone_beside_a_fix_in_a_template(repo):
    view, page = (
        "def show(request):\n    return render('page.html', {}name=request.name)\n",
        "<p>{{{{ name{} }}}}</p>\n",
    )
    repo.commit({"view.py": view.format(""), "page.html": page.format("|safe")})
    commit = repo.commit({"view.py": view.format("title=TITLE, "), "page.html": page.format("|escape")}, "Fix XSS")
    assert verdicts(repo, commit)["show"].label != "vulnerable"


def test_only_the_lines_that_bear_on_the_flaw_are_marked(project):
    before = c_function(
        "pick", 'log_debug("pick");', "prepare();", "if (i > 8) {", "\treturn 0;", "}", "return table[i];"
    )
    after = before.replace('"pick"', '"pick %d", i').replace(
        "\tif (i > 8)", "\t/* Both ends. */\n\tif (i < 0 || i >= 8)"
    )
    project.build(project.table(project.repo.fix("a.c", before, after)))
    ((label, *lines),) = project.rows("SELECT label, removed_lines, added_lines, flaw_lines, fix_lines FROM functions")
    assert (label, *map(json.loads, lines)) == ("vulnerable", [3, 5], [3, 5, 6], [5], [6])


def test_any_edit_gets_a_probability_a_sentence_and_lines_of_its_own(repo):
    chance = random.Random(11)
    pieces = [*'if ( ) return x a.b , "s /* */ // # + 1 && """ escape( é'.split(), "\n    ", "\r\n    ", "\\\n    "]
    files = {
        "a.c": "int f(int x%s)\n{\n    %s;\n}\n",
        "a.py": "def f(x%s):\n    %s\n",
        "a.rb": "def f(x%s)\n    %s\nend\n",
    }
    versions = [
        {
            path: code % (chance.choice(["", ", y"]), " ".join(chance.choices(pieces, k=8)))
            for path, code in files.items()
        }
        for _ in range(60)
    ]
    scored = 0
    for commit_id in repo.commits(versions):
        commit = facts(repo, commit_id)
        found = assess(commit).verdicts.functions
        for function in (function for function in commit.functions if function.change == "modified"):
            verdict, scored = found[function.id], scored + 1
            assert (0 <= verdict.score <= 1, verdict.reason[-1]) == (True, ".")
            assert set(verdict.flaw_lines) <= set(function.removed_lines)
            assert set(verdict.fix_lines) <= set(function.added_lines)
    assert scored > 60


def test_the_shipped_model_was_trained_on_these_forms():
    assert set(Form) <= set(json.loads(MODEL_PATH.read_text())["signs"])


NUMBERS = st.integers(-3, 3).map(float)
TREES = st.recursive(NUMBERS, lambda tree: st.tuples(st.integers(0, 2), NUMBERS, tree, tree).map(list), max_leaves=16)


@given(st.lists(TREES, min_size=1, max_size=6), st.dictionaries(st.sampled_from("abc"), NUMBERS))
def test_a_forest_gives_the_values_of_walking_its_trees(trees, signs):
    def walk(tree):
        return walk(tree[2 + (signs.get("abc"[tree[0]], 0) > tree[1])]) if isinstance(tree, list) else tree

    assert list(Forest(trees, list("abc")).values(signs)) == list(map(walk, trees))
