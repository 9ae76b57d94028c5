import pytest

from fixmine.syntax.detection import detect_language


@pytest.mark.parametrize(
    ("header", "language"),
    [
        ("int f(void);", "c"),
        ("struct class *namespace;\nint template;", "c"),
        ("/*\nclass of errors:\nprivate: yes\n*/", "c"),
        ('#ifdef __cplusplus\nextern "C" {\n#endif', "c"),
        ("#if defined(__cplusplus)\nclass A;\n#else\nstruct A;\n#endif", "c"),
        ("#if defined(A) && defined(__cplusplus)\ntemplate <class T> T f();\n#endif", "c"),
        ("#ifndef __cplusplus\n#error C++ only\nclass A;\n#endif", "cpp"),
        ("namespace a\n{\n}", "cpp"),
        ("class API A : public B {};", "cpp"),
        ("template<class T> T f();", "cpp"),
        ("#include <vector>", "cpp"),
        ("std::string f();\n", "cpp"),
        ("enum class A { B };", "cpp"),
        ("using A = int;", "cpp"),
        ("struct A : B {};", "cpp"),
        ("struct A {\n  ~A();\n};", "cpp"),
    ],
)
def test_a_header_is_told_by_its_content(header, language):
    assert detect_language("a.h", header.encode()) == language


@pytest.mark.parametrize(
    ("path", "code", "language"),
    [
        ("a.c", b"class A;", "c"),
        ("a.C", b"", "cpp"),
        ("config.h.in", b"", "c"),
        ("A.JAVA", b"", "java"),
        ("a.py/notes", b"", None),
        ("h", b"", None),
        ("bin/run", b"#!/usr/bin/env python3\n", "python"),
        ("SConstruct", b"", "python"),
        ("de.ts", b"<?xml version", None),
        ("a.module", b"<?php", "php"),
    ],
)
def test_other_files(path, code, language):
    assert detect_language(path, code) == language
