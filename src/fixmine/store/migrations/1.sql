-- Tables begin with an underscore and are private. Views are public, and keep to SQL that DuckDB reads too.

-- Every text of a file or function, once. The key is a blob's id, or a digest of a function's code.
CREATE TABLE _texts (digest BLOB NOT NULL UNIQUE, text TEXT NOT NULL);

CREATE TABLE _statements (
    id TEXT, origin TEXT, digest TEXT NOT NULL, aliases TEXT NOT NULL, body TEXT NOT NULL,
    PRIMARY KEY (id, origin)
);

CREATE TABLE _advisories (
    id TEXT PRIMARY KEY, digest TEXT NOT NULL, aliases TEXT NOT NULL, published_at TEXT, modified_at TEXT,
    withdrawn INTEGER NOT NULL, summary TEXT NOT NULL, description TEXT NOT NULL, cwes TEXT NOT NULL,
    cvss_vector TEXT, cvss_score REAL, introduced TEXT NOT NULL
) WITHOUT ROWID;

CREATE TABLE _weaknesses (id TEXT PRIMARY KEY, name TEXT, description TEXT, mitigations TEXT) WITHOUT ROWID;

-- An owner is what a row came from, and what replaces it: 'advisory:ID', 'source:DIGEST' or 'commit:ID'.
CREATE TABLE _citations (
    owner TEXT, repo TEXT, revision TEXT, repo_key TEXT NOT NULL, found_by TEXT NOT NULL, source TEXT NOT NULL,
    PRIMARY KEY (owner, repo, revision)
) WITHOUT ROWID;

CREATE TABLE _locations (
    repo_key TEXT, revision TEXT, commit_id TEXT, reason TEXT, detail TEXT,
    PRIMARY KEY (repo_key, revision)
) WITHOUT ROWID;
CREATE INDEX _locations_by_commit ON _locations (commit_id);

CREATE TABLE _skips (
    owner TEXT, position INTEGER, source TEXT, repo TEXT, commit_id TEXT, path TEXT,
    reason TEXT NOT NULL, detail TEXT NOT NULL,
    PRIMARY KEY (owner, position)
) WITHOUT ROWID;

CREATE TABLE _commits (
    commit_id TEXT PRIMARY KEY, parent_id TEXT, message TEXT NOT NULL, committed_at TEXT,
    extractor INTEGER NOT NULL, gaps INTEGER NOT NULL, unchanged INTEGER NOT NULL
) WITHOUT ROWID;

-- How a commit is cited, and the verdict on its unchanged functions. `digest` covers all that labels rest on.
CREATE TABLE _links (
    commit_id TEXT PRIMARY KEY, digest TEXT NOT NULL, repo TEXT NOT NULL, other_repos TEXT NOT NULL,
    advisories TEXT NOT NULL, named_directly INTEGER NOT NULL, found_by TEXT NOT NULL, source TEXT NOT NULL,
    introduced_by TEXT, unchanged_label TEXT, unchanged_reason TEXT
) WITHOUT ROWID;

-- Where `edit_start` is set, `text_after` replaces only the characters of `text_before` between it and `edit_end`.
CREATE TABLE _files (
    commit_id TEXT, path TEXT, path_after TEXT, change TEXT NOT NULL, language TEXT, role TEXT NOT NULL,
    text_before BLOB, text_after BLOB, edit_start INTEGER, edit_end INTEGER, diff BLOB, omitted TEXT,
    label TEXT, outdated INTEGER,
    PRIMARY KEY (commit_id, path)
) WITHOUT ROWID;

CREATE TABLE _functions (
    commit_id TEXT, position INTEGER, id TEXT NOT NULL UNIQUE, file TEXT NOT NULL, path TEXT NOT NULL,
    language TEXT NOT NULL, name TEXT NOT NULL, qualified_name TEXT NOT NULL, change TEXT NOT NULL,
    start_line INTEGER NOT NULL, end_line INTEGER NOT NULL, text_before BLOB, text_after BLOB,
    leading_comment TEXT, comment_line INTEGER, path_after TEXT, qualified_name_after TEXT,
    start_line_after INTEGER, end_line_after INTEGER,
    removed_lines TEXT NOT NULL, added_lines TEXT NOT NULL, inserted_after TEXT NOT NULL, hunks TEXT NOT NULL,
    superseded_by TEXT,
    PRIMARY KEY (commit_id, position)
) WITHOUT ROWID;

-- All comments but the leading one that `_functions` holds.
CREATE TABLE _comments (
    function_id TEXT, position INTEGER, side TEXT NOT NULL, is_leading INTEGER NOT NULL,
    start_line INTEGER NOT NULL, text TEXT NOT NULL,
    PRIMARY KEY (function_id, position)
) WITHOUT ROWID;

CREATE TABLE _evidence (
    commit_id TEXT, annotator TEXT, position INTEGER, detail TEXT NOT NULL, path TEXT, function_id TEXT,
    side TEXT, variant TEXT, version INTEGER NOT NULL, value REAL NOT NULL,
    PRIMARY KEY (commit_id, annotator, position)
) WITHOUT ROWID;

CREATE TABLE _verdicts (
    function_id TEXT PRIMARY KEY, label TEXT, reason TEXT NOT NULL, kind TEXT, score REAL,
    flaw_lines TEXT NOT NULL, fix_lines TEXT NOT NULL
) WITHOUT ROWID;

CREATE TABLE _calls (
    function_id TEXT NOT NULL, direction TEXT NOT NULL, depth INTEGER NOT NULL, parent TEXT, path TEXT,
    name TEXT NOT NULL, start_line INTEGER, code BLOB, certain INTEGER NOT NULL
);

CREATE VIEW advisories AS
SELECT id, aliases, published_at, modified_at, withdrawn, summary, description, cwes, cvss_vector, cvss_score
FROM _advisories;

CREATE VIEW cwes AS
SELECT id, name, description, mitigations FROM _weaknesses;

CREATE VIEW commits AS
SELECT k.repo, c.commit_id, c.parent_id, k.advisories, k.found_by, c.message, c.committed_at, k.introduced_by,
    k.other_repos
FROM _commits c
JOIN _links k ON k.commit_id = c.commit_id;

CREATE VIEW files AS
SELECT k.repo, f.commit_id, f.path, f.path_after, f.change, f.language, f.role,
    b.text AS code_before,
    coalesce(substr(b.text, 1, f.edit_start) || a.text || substr(b.text, f.edit_end + 1), a.text) AS code_after,
    d.text AS diff, f.omitted, f.label, f.outdated
FROM _files f
JOIN _links k ON k.commit_id = f.commit_id
LEFT JOIN _texts b ON b.digest = f.text_before
LEFT JOIN _texts a ON a.digest = f.text_after
LEFT JOIN _texts d ON d.digest = f.diff;

CREATE VIEW functions AS
SELECT f.id, k.repo, f.commit_id, f.path, f.language, f.name, f.qualified_name, f.change,
    f.start_line, f.end_line, b.text AS code_before, a.text AS code_after, f.leading_comment,
    f.removed_lines, f.added_lines, v.kind, v.score,
    CASE WHEN f.change = 'unchanged' THEN k.unchanged_label ELSE v.label END AS label,
    CASE WHEN f.change = 'unchanged' THEN k.unchanged_reason ELSE v.reason END AS reason,
    f.superseded_by, coalesce(v.flaw_lines, '[]') AS flaw_lines, coalesce(v.fix_lines, '[]') AS fix_lines,
    f.inserted_after, f.path_after, f.qualified_name_after, f.start_line_after, f.end_line_after, file.role
FROM _functions f
JOIN _links k ON k.commit_id = f.commit_id
LEFT JOIN _files file ON file.commit_id = f.commit_id AND file.path = f.file
LEFT JOIN _verdicts v ON v.function_id = f.id
LEFT JOIN _texts b ON b.digest = f.text_before
LEFT JOIN _texts a ON a.digest = f.text_after;

CREATE VIEW comments AS
SELECT function_id, side, is_leading AS "leading", start_line, text FROM _comments
UNION ALL
SELECT id, CASE WHEN change = 'added' THEN 'after' ELSE 'before' END, 1, comment_line, leading_comment
FROM _functions WHERE leading_comment IS NOT NULL;

CREATE VIEW evidence AS
SELECT k.repo, e.commit_id, e.path, e.function_id, e.side, e.annotator, e.variant, e.version, e.value, e.detail
FROM _evidence e
JOIN _links k ON k.commit_id = e.commit_id;

CREATE VIEW calls AS
SELECT c.function_id, c.direction, c.depth, c.parent, c.path, c.name, c.start_line, t.text AS code, c.certain
FROM _calls c
LEFT JOIN _texts t ON t.digest = c.code;

CREATE VIEW skipped AS
SELECT coalesce(s.source, k.source) AS source, coalesce(s.repo, k.repo) AS repo, s.commit_id, s.path,
    s.reason, s.detail
FROM _skips s
LEFT JOIN _links k ON k.commit_id = s.commit_id AND s.owner = 'commit:' || k.commit_id
UNION ALL
SELECT c.source, c.repo, coalesce(l.commit_id, c.revision), NULL, l.reason, l.detail
FROM _citations c
JOIN _locations l ON l.repo_key = c.repo_key AND l.revision = c.revision
WHERE l.reason IS NOT NULL;
