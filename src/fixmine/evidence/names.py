"""The annotators' names, as the `evidence` view shows them."""

# From a commit's code, when it is extracted.
FILE_ROLE = "file-role"
TEST_CODE = "test-code"
NO_BEHAVIOUR = "no-behaviour"
VERSION_BUMP = "version-bump"
RELEASE = "release"
UNREAD_CODE = "unread-code"

# From stored facts, whenever a commit is labelled.
UNCITED = "uncited"
ONEFUNC = "onefunc"
NVDCHECK = "nvdcheck"
SCORER = "scorer"
FLAW_LINES = "flaw-lines"
FIX_LINES = "fix-lines"
DERIVED = (UNCITED, ONEFUNC, NVDCHECK, SCORER, FLAW_LINES, FIX_LINES)
