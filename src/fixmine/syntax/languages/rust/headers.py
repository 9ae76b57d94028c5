"""Reads the header of an item from its text, which is all there is of it inside a macro."""

import re

_CONDITION = rb"(?:[^()]|\((?:[^()]|\([^()]*+\))*+\))"
TEST_ATTRIBUTE = re.compile(
    rb"#\[\s*+(?:(?:\w++::)*+(?:test|bench|rstest|test_case|quickcheck|wasm_bindgen_test)\s*+[\](]"
    rb"|cfg\(\s*+(?:all\((?:%s{0,200}?,)??\s*+)?test\s*+[,)])" % _CONDITION
)

_HEADER_BYTES = 1000
_IMPL = re.compile(rb"\bimpl\b")
_NOISE = re.compile(rb"(?s)//[^\n]*|/\*.*?\*/|\bwhere\b.*|<\s*'\w+\s*>|'\w+\s*,?\s*")
_ANGLES = re.compile(rb"->|[<>]")


def impl_name(header: bytes) -> bytes:
    """`Cache` for `impl<K> Cache<K>`, and `<Cache<K> as From<K>>` for `impl<K> From<K> for Cache<K>`."""
    rest = b" ".join(_NOISE.sub(b"", _IMPL.split(header[:_HEADER_BYTES], 1)[-1]).split())
    if rest.startswith(b"<"):
        depth = 0
        for angle in _ANGLES.finditer(rest):
            depth += {b"<": 1, b">": -1}.get(angle[0], 0)
            if not depth:
                rest = rest[angle.end() :].lstrip()
                break
    trait, is_trait_impl, target = rest.partition(b" for ")
    return b"<%s as %s>" % (target, trait) if is_trait_impl else rest.partition(b"<")[0]
