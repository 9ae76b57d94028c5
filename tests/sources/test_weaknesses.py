from fixmine.sources.weaknesses import describe


def test_weaknesses_and_categories_in_numerical_order():
    scripting, resources = describe(["CWE-399", "CWE-79", "CWE-79", "CWE-999999", "NVD-CWE-Other"])
    assert (scripting.id, resources.id) == ("CWE-79", "CWE-399")
    assert "Cross-site Scripting" in scripting.name
    assert "Implementation, Output Encoding: " in scripting.mitigations
    assert (resources.name, resources.mitigations) == ("Resource Management Errors", "")


def test_every_entry_is_readable():
    entries = describe(f"CWE-{number}" for number in range(2001))
    assert len(entries) > 1400
    assert all(it.name and it.description and "DESCRIPTION:" not in it.mitigations for it in entries)


def test_no_ids():
    assert describe([]) == []
