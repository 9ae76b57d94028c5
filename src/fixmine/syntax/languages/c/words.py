"""What the words of a C or C++ header tell, without any macro being expanded."""

import re


def _words(text: str) -> frozenset[bytes]:
    return frozenset(text.encode().split())


SCOPE_KEYS = _words("class struct union enum namespace interface __interface")
ACCESS = _words("public protected private")
STATEMENTS = _words("if else for while do switch case return catch goto")
SPECIFIERS = _words("static inline extern explicit virtual friend constexpr consteval __inline __inline__")
TRAILERS = _words("const override final noexcept try va_dcl")
AFTER_PARAMETERS = _words(": -> requires try")
# These may stand before a parenthesis, yet do not name a function; those of C++ alone may do so in C.
_CPP_ONLY = _words("catch throw noexcept requires explicit virtual friend")
RESERVED = (STATEMENTS | SPECIFIERS | _CPP_ONLY) | _words(
    """void char short int long float double signed unsigned bool _Bool auto const volatile struct union enum
    __attribute__ __attribute __declspec __pragma _Pragma decltype typeof __typeof __typeof__ sizeof
    alignas _Alignas _Atomic asm __asm __asm__ defined static_assert _Static_assert"""
)
RESERVED_IN_C = RESERVED - _CPP_ONLY

# FOO, __foo and Microsoft's _Foo_.
looks_like_macro = re.compile(rb"[A-Z_][A-Z0-9_]+|__\w+|_[A-Z]\w*_").fullmatch
is_upper_case = re.compile(rb"_*[A-Z][A-Z0-9_]+").fullmatch

# On a line of its own above a function, `FOO` usually belongs to it and `FOO(x)` usually does not.
stands_alone = re.compile(
    rb"(?:\A|_)(?:BEGIN|END|START|NAMESPACE|PUSH|POP|DECLS|DECLARE|DIAG|DIAGNOSTIC|WARNINGS?|RESTORE)(?:\Z|_)"
    rb"|\A(?:Q_OBJECT|Q_GADGET|_Pragma|__pragma|__setup)\Z|(?:RCSID|FBSDID|_initcall)\Z"
).search
qualifies_a_function = re.compile(
    rb"\A_|ATTR|PRINTF|SCANF|FORMAT|SANITI|DEPRECAT|INLINE|API|EXPORT(?!_SYMBOL)|NONNULL|TARGET|ALIGN|SECTION"
    rb"|\ASEC\Z|UNUSED|NORETURN|VISIB|NODISCARD|OPTIMIZE|TEMPLATE|REQUIRES|AVAILAB|CONSTEXPR"
    rb"|\A(?:STATIC|EXTERN)\Z"
).search
defines_a_test = re.compile(rb"(?:\A|_)(?:TEST|TESTCASE|SCENARIO|BENCHMARK|FUZZER)(?:\Z|_)").search
