"""Every limit on input. Past one, that input becomes a row in `skipped`; docs/limits.md lists them."""

MIB = 1 << 20

FILE_BYTES = 16 * MIB
FILES_PER_COMMIT = 1_000
BYTES_PER_COMMIT = 64 * MIB
PARSE_SECONDS = 20
BATCH_SECONDS = 600
CODE_NESTING = 200
TREE_DEPTH = 200

GIT_SECONDS = 3_600
GIT_STALL_SECONDS = 120

HEADER_BYTES = 64 * 1024
REREAD_TIMES = 4
REREAD_BYTES = 2 * MIB
