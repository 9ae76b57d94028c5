"""What counts as a function, what it is called, and where it starts and ends."""

import re

import pytest

from fixmine.syntax.languages import load

# In a source, « and » stand around each function, and ¦ where the body starts if the case is about that.
CASES = {
    "javascript": [
        ("«export default function () {}»\n«function* ids() {}»", "default", "ids"),
        ("«module.exports = function () {};»", "module.exports"),
        ("«module.exports = function query() {};»", "query"),
        ("«var parse = module.exports = function inner() {};»", "parse"),
        ("«const save = retry(3, async (row) => ¦{ row.map(() => 1) });»", "save"),
        ("«var bound = function () {}.bind(this);»", "bound"),
        ("var n = 1, «a = function () {}», «b = () => 2;»", "a", "b"),
        ("«cache['evict'] = cache.evict || function () {};»", "cache.evict"),
        ("const keys = { «'click .ok': () => 1», deep: { «[Symbol.iterator]() {}» } };",
         "keys.click .ok", "keys.deep.[Symbol.iterator]"),
        ("const A = class { «static #hide() {}» «@log go = () => 1;» n = 1 }", "A.#hide", "A.go"),
        ("«const f = () => 1» // one\n«function g() {}» // two\n", "f", "g"),
        ("«app.get('/x', auth, (req, res) => {});»\n«app.get(\"/y\", function () {});»",
         "app.get('/x')", "app.get('/y')"),
        ("«app.use(function logger() {});»", "logger"),
        ("const app = «router.route('/x').get(() => {})».put(«() => {}»);",
         "router.route('/x').get", "router.route('/x').get.put"),
        ("«app.get('/a', () => {})».get('/b', «() => {}»);", "app.get('/a')", "get('/b')"),
        ("document.addEventListener('DOMContentLoaded', () => { «function a() {}» });",
         "document.addEventListener('DOMContentLoaded').a"),
        ("(typeof define === 'function' ? define : run)(function () { «function a() {}» });", "a"),
        ("$.fn.extend({ «hide: function () {}» });", "$.fn.extend.hide"),
        ("const doubled = numbers.map((n) => n * 2);",),
        ("(function () { «function a() {}» })(); (function () { «function b() {}» }());", "a", "b"),
        ("!function () { «function a() {}» }(); (() => { «function b() {}» })();", "a", "b"),
        ("(function () { «function a() {}» }).call(this); new function () { «this.b = () => 1;» };",
         "a", "this.b"),
        ("(async function main() { «function a() {}» })();", "a"),
        ("var Shop = (function () { return { «buy() {}» }; })();", "Shop.buy"),
        ("(function (f) { f(); })(function () { «function a() {}» });", "a"),
        ("define(['x'], function (x) { «function a() {}» return «function () {};» });", "a", "anonymous"),
        ("$(function () { «function a() {}» });\n«$(document).ready(function () { go(); });»",
         "a", "$.ready"),
        ("describe('cart', () => { «it('adds', async () => {});» });", "describe('cart').it('adds')"),
        ("if (old) { «function shim() {}» } const s = 'function no() {}';", "shim"),
        ("«const Row = ({ a }) => <li onClick={() => a}>It's {a}</li>;»", "Row"),
        ("type F = (?string) => void;\n«function f<T: {a: 1}>(x: ?T, k: T => void): %checks { (x: any); }»",
         "f"),
        ("// @flow\nclass A { +n: ?(Array<T>) => void; «go: (?T) => void = (x: ?T): void => {};» }", "A.go"),
    ],
    "typescript": [
        ("function f(a: 1): 1;\n«function f(a: any) ¦{ return <number>a; }»", "f"),
        ("«const V = <T,>(p: T) => <b>{p}</b>;»", "V"),
        ("«const f = (x) => <T>x + '</a>';»", "f"),
        ("abstract class A { abstract a(): void; «@Get('/')\n// why\n@Auth() b() {}» }", "A.b"),
        ("class A { @One(() => B) b: B; «@Query(() => B) find(@Arg(() => C) c) {}» }", "A.find"),
        ("interface I {\n  <A>(a: A): B<A>\n\n  <A, C>(a: A): [C]\n}\nclass A { «f() {}» }", "A.f"),
        ("namespace A.B { «export const f = (() => {}) as F;» }", "A.B.f"),
        ("interface I { f(): void; g: () => void }\ndeclare function h(): void;",),
    ],
    "csharp": [
        ("namespace N { class A { struct B { «[X] int F<T>() ¦=> 1;» } abstract void G(); } }", "A.B.F"),
        ("class A { «~A() {}» «public static A operator ==(A a, A b) => a;» }", "A.~A", "A.operator=="),
        ("class A { «public static implicit operator int(A a) { return 1; }» }", "A.operator int"),
        ("class A { int N { get; set; } = 1; «int M => 1;» «int P { get { return 1; } set {} }» }",
         "A.M", "A.P"),
        ("class A { «int this[int i] { get => i; }» «event E Done { add {} remove {} }» }",
         "A.this[]", "A.Done"),
        ("class A { «static Func<int> F = () => 1;» «Action G { get; } = () => {};» }", "A.F", "A.G"),
        ('«app.MapGet("/x", () => 1);»\n«void Local() {}»', "app.MapGet('/x')", "Local"),
        ("class A {\n#if X\n«void F() {}»\n#elif Y\n«void F() {}»\n#else\n«void G() {}»\n#endif\n}",
         "A.F", "A.F", "A.G"),
        ("class A {\n#if X\n«void F(int a)\n#else\nvoid F()\n#endif\n¦{ }»\n«void G() {}» }", "A.F", "A.G"),
        ("class A {\n#if X\n«void F(int a) {\n#else\nvoid F() {\n#endif\n}»\n«void G() {}» }", "A.F", "A.G"),
        ("class A { «void F() {\n#if X\nif (a) {\n#else\nif (b) {\n#endif\n} }»\n"
         "#if X\n#else\n#if Y\n«void G() {}»\n#else\n«void H() {}»\n#endif\n#endif\n}", "A.F", "A.G", "A.H"),
    ],
    "go": [
        ("package p\n«func (s *Set[K, V]) Add(k K) ¦{}»\n«func (Set) Len() {}»\nfunc asm()",
         "Set.Add", "Set.Len"),
        ("package p\n«var f = func() {}»\nvar (\n«g = func() {}»\n)", "f", "g"),
        ("package p\nvar f, g = «func() {}», «func() {}»", "f", "g"),
        ("package p\nvar cmd = &Command{Use: 1, «RunE: func() error { return nil }»}", "cmd.RunE"),
        ('package p\nvar _ = Describe("a", func() { «It("b", func() {})» })', "Describe('a').It('b')"),
    ],
    "php": [
        ("<?php namespace N; trait T { «#[A] final public function f() ¦{}» abstract function g(); }", "T.f"),
        ("<p>function no() {}</p><?php «FUNCTION f() { ?> } <?php }»", "f"),
        ("<?php «$f = function () {};» «$c['db'] = fn () => 1;»", "f", "$c.db"),
        ("<?php return ['a' => 1, «'b' => static function () {}»];", "b"),
        ("<?php Route::group([], function () { «Route::get('/x', function () {})->name('x');» });",
         "Route::get('/x')"),
        ("<?php return new class extends M { «function up() {}» };", "up"),
        ("<?php class A { public int $n = 1; «public int $m { get => 1; }» }", "A.m"),
        ("<?php $lengths = array_map(fn ($s) => strlen($s), $all);",),
    ],
    "ruby": [
        ("module A\n class B::C\n  «private def f(a)¦\n  end»\n  «def self.g; end»\n end\nend",
         "A.B.C.f", "A.B.C.g"),
        ("«def text = <<~X\n  a\nX»\n«def [](i) = i»", "text", "[]"),
        ("«get '/x' do\n  all.each { |a| a }\nend»", "get('/x')"),
        ("class A\n «define_method(:f) { 1 }»\n «scope :new, -> { 1 }»\n «F = lambda { 1 }»\nend",
         "A.define_method(:f)", "A.scope(:new)", "A.F"),
        ("Point = Struct.new(:x) do\n «def f; end»\nend\nhelpers do\n «def g; end»\nend", "Point.f", "g"),
        ("describe Cart do\n «it 'adds' do\n  def local; end\n end»\nend", "describe(Cart).it('adds')"),
        ("NAMES = ALL.map { |a| a.name }",),
    ],
    "rust": [
        ("mod m { impl<T: Fn() -> u8> A<T> where T: B { «#[inline]\n/// Doc.\n#[x] pub fn f() ¦{}» } }",
         "m::A::f"),
        ("impl From<u8> for A { «fn from() {}» } impl<'a> From<&'a str> for A<'a> { «fn from() {}» }",
         "<A as From<u8>>::from", "<A as From<&str>>::from"),
        ("trait T { fn a(); «fn b() {}» }", "T::b"),
        ("cfg_io! { use a::{b}; «#[x] pub(crate) fn f() ¦{ fn g() {} }» impl A { «fn h() {}» fn i(); } }",
         "f", "A::h"),
        ("cfg_if! { if #[cfg(unix)] { «fn f() {}» } else { inner!(«fn g() {}»); } }", "f", "g"),
        ("macro_rules! ops { ($t:ty) => { impl Add for $t { $(«fn $name() {}»)* } }; }",
         "ops!::<$t as Add>::$name"),
        ("«static F: Lazy<u8> = Lazy::new(|| 1);» const N: u8 = 1 | 2; type G = fn(u8);", "F"),
    ],
}  # fmt: skip

BROKEN = {
    "javascript": "class A {\n  «a() {\n    %s\n  }»\n  «b() {\n    go();\n  }»\n}\n«function c() {}»",
    "typescript": "(() => {\n  «function a() {\n    %s\n  }»\n  «const b = () => {};»\n})();",
    "csharp": "class A\n{\n  «void A()\n  {\n    %s\n  }»\n  «int B { get { return 1; } }»\n}",
    "go": "package p\n«func a() {\n\t%s\n}»\n«func b() {}»\n",
    "php": "<?php\nclass A {\n  «function a() {\n    %s\n  }»\n  «function b() {}»\n}",
    "ruby": "class A\n  «def a(x,\n        y)\n    %s\n  end»\n\n  «def b\n  end»\nend\n",
    "rust": "impl A {\n  «fn a() {\n    %s\n  }»\n  «fn b() {}»\n}",
}


def marked(language, source, encode=str.encode):
    """The functions of `source`, after checking that they lie where its marks say."""
    code, marks = b"", {"«": [], "¦": [], "»": []}
    for character in source:
        if character in marks:
            marks[character].append(len(code))
        else:
            code += encode(character)
    functions = load(language).parse(code, None).functions
    assert [code[each.start : each.end] for each in functions] == [
        code[start:end] for start, end in zip(marks["«"], marks["»"], strict=True)
    ]
    assert set(marks["¦"]) <= {each.body_start for each in functions}
    return functions


@pytest.mark.parametrize("line_end", [b"\n", b"\r\n"])
@pytest.mark.parametrize(("language", "case"), [(name, case) for name in CASES for case in CASES[name]])
def test_extents_and_qualified_names(language, case, line_end):
    source, *names = case
    functions = marked(language, source, lambda character: character.encode().replace(b"\n", line_end))
    assert [each.qualified_name for each in functions] == names


@pytest.mark.parametrize(
    ("language", "source", "name"),
    [
        ("javascript", "«A.prototype.render = function named() {}»", "render"),
        ("javascript", "«app.get('/a.b', () => {})»", "get"),
        ("javascript", "«a['b'] = () => {}»", "b"),
        ("javascript", "x = { «'a.b': () => {}» }", "a.b"),
        ("javascript", "«const { a } = make(() => {})»", "make"),
        ("javascript", "«var café = () => {}»", "café"),
        ("typescript", "«app.get<A.B>('/', () => {})»", "get"),
        ("csharp", "class A { «void I.Dispose() {}» }", "Dispose"),
        ("php", "<?php «$app->get('/', function () {});»", "get"),
        ("php", "<?php «$this->hook = function () {};»", "hook"),
        ("ruby", "«def self.total=(a) end»", "total="),
        ("ruby", "«@check = ->(a) { a }»", "check"),
    ],
)
def test_names_are_bare(language, source, name):
    assert [each.name for each in marked(language, source)] == [name]


@pytest.mark.parametrize("mistake", ["x = = 1;", "go(1, ;", ")))", "x = [1, 2;", "if (a b", "if (a) {"])
@pytest.mark.parametrize("language", BROKEN)
def test_a_syntax_error_loses_no_function(language, mistake):
    broken, sound = (marked(language, BROKEN[language] % line) for line in (mistake, ""))
    assert [each.qualified_name for each in broken] == [each.qualified_name for each in sound]


@pytest.mark.parametrize("mistake", [",,", "a b c d", "= = ;", "[", "("])
@pytest.mark.parametrize("language", BROKEN)
def test_an_error_among_the_parameters_loses_no_function(language, mistake):
    source = re.sub(r"(?i)\ba\([^)]*\)", f"a({mistake})", BROKEN[language] % "")
    assert marked(language, source)[0].name == "a"


@pytest.mark.parametrize("language", BROKEN)
def test_a_byte_order_mark_and_latin_1_shift_nothing(language):
    source = "\ufeff" + BROKEN[language] % 'go("é");'
    functions = marked(language, source, lambda character: b"\xe9" if character == "é" else character.encode())
    assert functions[0].name.lower() == "a"


def test_a_definition_that_lost_its_name_is_not_listed():
    functions = load("csharp").parse(b"class A { void F() {} public () {} }", None).functions
    assert [each.name for each in functions] == ["F"]


def test_names_are_one_short_line_of_text():
    code = b"it(`caf\xe9\n  %s`, () => {})" % (b"long " * 500)
    [function] = load("javascript").parse(code, None).functions
    assert function.qualified_name.startswith("it(`caf\\xe9 long")
    assert len(function.qualified_name) < 130


@pytest.mark.parametrize(
    ("language", "code", "comment"),
    [
        ("javascript", b"go()\n/** Doc. */\nexport const f = () => {}", b"/** Doc. */"),
        ("javascript", b"go(); // about go\nfunction f() {}", None),
        ("typescript", b"class A {\n// Doc.\n@X() f() {} }", b"// Doc."),
        ("csharp", b"class A {\r\n/// a\r\n/// b\r\n[X] void F() {} }", b"/// a\r\n/// b"),
        ("go", b"package p\n// far\n\n// Doc.\nfunc f() {}", b"// Doc."),
        ("php", b"<?php\n# Doc.\nfunction f() {}", b"# Doc."),
        ("ruby", b"class A\n  # a\n  # b\n  def f; end\nend", b"# a\n  # b"),
        ("rust", b"///\n/// b\n#[x]\nfn f() {}", b"///\n/// b"),
        ("rust", b"m! {\n/** Doc. */\nfn f() {} }", b"/** Doc. */"),
    ],
)
def test_leading_comment(language, code, comment):
    [function] = load(language).parse(code, None).functions
    assert (function.leading_comment and code[slice(*function.leading_comment)]) == comment
