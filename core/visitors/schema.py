"""The tables of the store, and how its earlier formats are brought up to date."""

STORE_FORMAT = 4
# This also brings an older store up to date, since each statement may be run twice.
SCHEMA = """
CREATE TABLE IF NOT EXISTS runs (
    visitor TEXT, id TEXT, question TEXT, run BLOB, PRIMARY KEY (visitor, id)
);
CREATE TABLE IF NOT EXISTS sources (
    visitor TEXT, file TEXT, sha256 TEXT, language TEXT, name TEXT, description TEXT,
    PRIMARY KEY (visitor, file)
);
CREATE TABLE IF NOT EXISTS kept (
    visitor TEXT, topic TEXT, name TEXT, json TEXT, PRIMARY KEY (visitor, topic, name)
);
CREATE TABLE IF NOT EXISTS live_sets (
    visitor TEXT, set_id TEXT, run_key TEXT, request TEXT, run BLOB,
    PRIMARY KEY (visitor, set_id, run_key)
);
CREATE TABLE IF NOT EXISTS guests (visitor TEXT PRIMARY KEY, last_saved REAL, bytes INTEGER);
"""
# Up to format 3, these lessons' guesses and answers were stored under other names than their ids.
RENAMED_LESSONS = {
    "calls": "tool_calling",
    "many": "many_tools",
    "critic": "check_answer",
    "fault": "break_it",
}
RENAME_LESSON = """
UPDATE OR IGNORE kept SET name = '{new}' || substr(name, length('{old}') + 1)
    WHERE topic IN ('guesses', 'checks', 'revealed', 'fields') AND name || '-' GLOB '{old}-*';
UPDATE OR IGNORE kept SET name = replace(name, '", "{old}', '", "{new}')
    WHERE topic = 'answers' AND name GLOB '*", "{old}["-]*';
"""
SCHEMA += "".join(RENAME_LESSON.format(old=old, new=new) for old, new in RENAMED_LESSONS.items())
# Up to format 3, live sets had other names, Review's progress had a table of its own, and a field
# had only one earlier text.
SCHEMA += """
CREATE TABLE IF NOT EXISTS set_runs (visitor, set_id, take, request, run);
REPLACE INTO live_sets SELECT * FROM set_runs ORDER BY rowid;
DROP TABLE set_runs;
CREATE TABLE IF NOT EXISTS progress (visitor TEXT, item TEXT, mark TEXT);
REPLACE INTO kept SELECT visitor, 'review', item, json_quote(mark) FROM progress;
DROP TABLE progress;
UPDATE kept SET json = '[' || json || ']' WHERE topic = 'replaced_texts' AND json GLOB '"*';
"""
