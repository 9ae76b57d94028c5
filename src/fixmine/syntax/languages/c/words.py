"""What the words of a C or C++ header tell, without any macro being expanded."""

import re


def _words(text: str) -> frozenset[bytes]:
    return frozenset(text.encode().split())


CLASS_KEYS = _words("class struct union enum __interface")
STATEMENTS = _words("if else for while do switch case return catch goto")
SPECIFIERS = _words("static inline extern explicit virtual friend constexpr consteval __inline __inline__")
TYPES = _words("void char short int long float double signed unsigned bool _Bool auto const volatile")
# These take parentheses, yet never name a function.
NOT_NAMES = (
    STATEMENTS
    | SPECIFIERS
    | TYPES
    | _words(
        """__attribute__ __attribute __declspec __pragma _Pragma decltype typeof __typeof __typeof__ sizeof
        noexcept throw alignas _Alignas _Atomic asm __asm __asm__ requires defined static_assert
        _Static_assert struct union enum"""
    )
)

# FOO, __foo and Microsoft's _Foo_.
looks_like_macro = re.compile(rb"[A-Z_][A-Z0-9_]+|__\w+|_[A-Z]\w*_").fullmatch
is_upper_case = re.compile(rb"_*[A-Z][A-Z0-9_]+").fullmatch

# On a line of its own above a function, `FOO` usually belongs to it and `FOO(x)` usually does not.
stands_alone = re.compile(
    rb"(?:\A|_)(?:BEGIN|END|START|NAMESPACE|PUSH|POP|DECLS|DECLARE|DIAGNOSTIC|WARNINGS?|RESTORE)(?:\Z|_)"
    rb"|\AQ_(?:OBJECT|GADGET)\Z"
).search
qualifies_a_function = re.compile(
    rb"\A_|ATTR|PRINTF|SCANF|FORMAT|SANITI|DEPRECAT|INLINE|API|EXPORT(?!_SYMBOL)|NONNULL|TARGET|ALIGN|SECTION"
    rb"|\ASEC\Z|UNUSED|NORETURN|VISIB|NODISCARD|OPTIMIZE|TEMPLATE|REQUIRES|AVAILAB|CONSTEXPR"
).search
defines_a_test = re.compile(rb"(?:\A|_)(?:TEST|TESTCASE|SCENARIO|BENCHMARK|FUZZER)(?:\Z|_)").search
