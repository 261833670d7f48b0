-- Format 1 to 2. Event rows stay where they are. Their collections are worked out afterwards.

-- By name, so that the user's own views stay. Those of the next format are made afterwards.
DROP VIEW IF EXISTS raw_origins;
DROP VIEW IF EXISTS runs;
DROP VIEW IF EXISTS log_files;
DROP VIEW IF EXISTS pauses;
DROP VIEW IF EXISTS phases;
DROP VIEW IF EXISTS ages;
DROP VIEW IF EXISTS cycles;
DROP VIEW IF EXISTS concurrent_phases;
DROP VIEW IF EXISTS safepoints;
DROP VIEW IF EXISTS stalls;
DROP VIEW IF EXISTS notices;
DROP VIEW IF EXISTS samples;
DROP VIEW IF EXISTS settings;
DROP VIEW IF EXISTS class_histograms;
DROP VIEW IF EXISTS unrecognized_lines;
DROP VIEW IF EXISTS promotion;

-- `unified` stays behind, unused: SQLite drops no column while a user's view names one that is gone.
ALTER TABLE parts ADD COLUMN format TEXT;
ALTER TABLE parts ADD COLUMN source TEXT;
ALTER TABLE parts ADD COLUMN trimmed INTEGER NOT NULL DEFAULT 0;
ALTER TABLE parts ADD COLUMN beside INTEGER NOT NULL DEFAULT 0;
UPDATE parts SET format = iif(unified, 'unified', 'legacy');
ALTER TABLE run_rows ADD COLUMN format TEXT;
ALTER TABLE run_rows ADD COLUMN source TEXT;
UPDATE run_rows SET format = iif(unified, 'unified', 'legacy');

ALTER TABLE titles ADD COLUMN utc_offset_s INTEGER;

-- Its bit comes after the 29 of the other integers, and before those of the two texts.
ALTER TABLE pause_rows ADD COLUMN workers INTEGER;
UPDATE used_columns SET bits = (bits & ((1 << 29) - 1)) | (bits >> 29 << 30) WHERE name = 'pause_rows';

ALTER TABLE run_rows ADD COLUMN interpreted_by TEXT;

CREATE TABLE collection_rows (
    id INTEGER PRIMARY KEY, kind INTEGER, heap_before INTEGER, heap_after INTEGER,
    live_bytes INTEGER, allocated_bytes INTEGER, promoted_bytes INTEGER,
    pause_id INTEGER, cycle_id INTEGER, concurrent_phase_id INTEGER, sample_id INTEGER
);

CREATE TABLE collection_kinds (
    id INTEGER PRIMARY KEY, scope TEXT, cause TEXT, examined_old INTEGER,
    allocation_estimated INTEGER, promotion_estimated INTEGER,
    cause_only INTEGER
);

CREATE TABLE checkpoint_rows (id INTEGER PRIMARY KEY, bytes BLOB);

CREATE TABLE changed_lines (
    part_id INTEGER, first_line INTEGER, last_line INTEGER,
    PRIMARY KEY (part_id, first_line, last_line)
) WITHOUT ROWID;
