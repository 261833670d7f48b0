-- Format 2. The views in views.sql.in are what people read; these tables are laid out to be written
-- fast. A change here also needs its SQL in the step that leads to this format: see format.h.

-- Content that has been read, known by its size and the hashes of its two ends.
CREATE TABLE files (
    id INTEGER PRIMARY KEY,
    name TEXT NOT NULL,
    family INTEGER NOT NULL, -- equal for the files of one rotated set
    modified_ns INTEGER,
    bytes INTEGER NOT NULL,
    head_hash INTEGER NOT NULL,
    tail_hash INTEGER NOT NULL
);

-- Files on disk as they were when last read, so that an unchanged one is not opened again.
CREATE TABLE seen_paths (
    path TEXT PRIMARY KEY,
    bytes INTEGER NOT NULL,
    modified_ns INTEGER NOT NULL
) WITHOUT ROWID;

-- The lines of one file that one JVM wrote. A run is a chain of parts.
CREATE TABLE parts (
    id INTEGER PRIMARY KEY,
    file_id INTEGER NOT NULL,
    run_id INTEGER NOT NULL,
    position INTEGER NOT NULL,
    previous_id INTEGER,
    after_gap INTEGER NOT NULL,
    has_head INTEGER NOT NULL,
    has_tail INTEGER NOT NULL,
    resumable INTEGER NOT NULL,
    first_collection_hash INTEGER,
    opening_hash INTEGER NOT NULL,
    first_line INTEGER NOT NULL,
    last_line INTEGER NOT NULL,
    collector_lines INTEGER NOT NULL,
    ignored_lines INTEGER NOT NULL,
    first_ns INTEGER,
    last_ns INTEGER,
    first_origin_ms INTEGER,
    last_origin_ms INTEGER,
    longest_silence_ns INTEGER NOT NULL,
    first_gc_id INTEGER,
    highest_gc_id INTEGER,
    head_end_line INTEGER,
    resume_line INTEGER NOT NULL,
    resume_offset INTEGER NOT NULL,
    resume_ignored_lines INTEGER NOT NULL,
    collector TEXT, clock TEXT, format TEXT, generational INTEGER, starts_at_launch INTEGER,
    exited INTEGER, jdk INTEGER, pid INTEGER, cpus INTEGER, memory_bytes INTEGER,
    heap_initial_bytes INTEGER, heap_max_bytes INTEGER, metaspace_max_bytes INTEGER,
    region_bytes INTEGER, inferred_region_bytes INTEGER, utc_offset_s INTEGER, version TEXT, host TEXT,
    source TEXT,
    trimmed INTEGER NOT NULL DEFAULT 0, -- where it lacks an edge, another log goes on in its place
    beside INTEGER NOT NULL DEFAULT 0 -- it has no collections, and is merged with the others by time
);
CREATE INDEX parts_in_order ON parts (run_id, position);

-- What the parts of a run tell together.
CREATE TABLE run_rows (
    id INTEGER PRIMARY KEY,
    key TEXT NOT NULL,
    name TEXT NOT NULL,
    zero_ns INTEGER, -- the reading of the run's clock from which elapsed time counts
    first_ns INTEGER,
    last_ns INTEGER,
    origin_epoch_ms INTEGER,
    interpreted_by TEXT, -- the version of gclog that stored its collections; NULL once it changes
    collector TEXT, clock TEXT, format TEXT, generational INTEGER, starts_at_launch INTEGER,
    exited INTEGER, jdk INTEGER, pid INTEGER, cpus INTEGER, memory_bytes INTEGER,
    heap_initial_bytes INTEGER, heap_max_bytes INTEGER, metaspace_max_bytes INTEGER,
    region_bytes INTEGER, inferred_region_bytes INTEGER, utc_offset_s INTEGER, version TEXT, host TEXT,
    source TEXT
);

-- What many events share: their words, and the zone of their dates. `phases` is a JSON array of names.
CREATE TABLE titles (
    id INTEGER PRIMARY KEY,
    kind TEXT,
    flags INTEGER NOT NULL,
    name TEXT,
    cause TEXT,
    phases TEXT,
    utc_offset_s INTEGER -- NULL stands for the run's
);

-- For each table below, a bit for each column that has ever held a value, in the order of
-- rows/tables.c. The others are not read.
CREATE TABLE used_columns (name TEXT PRIMARY KEY, bits INTEGER NOT NULL) WITHOUT ROWID;

-- Below, an id is part << 40 | line << 4 | the event's place on that line. So rows lie in the order
-- of the log, need no index, and lead back to their line.

-- The raw text at the two ends of a part, for mending a record that rotation cut in two.
CREATE TABLE edge_rows (id INTEGER PRIMARY KEY, bytes BLOB);

CREATE TABLE pause_rows (
    id INTEGER PRIMARY KEY, title INTEGER, gc_id INTEGER, clock_ns INTEGER, epoch_ms INTEGER,
    duration_ns INTEGER,
    heap_before INTEGER, heap_after INTEGER, heap_capacity INTEGER,
    young_before INTEGER, young_after INTEGER, young_capacity INTEGER,
    survivor_before INTEGER, survivor_after INTEGER, survivor_capacity INTEGER,
    old_before INTEGER, old_after INTEGER, old_capacity INTEGER,
    humongous_before INTEGER, humongous_after INTEGER,
    metaspace_before INTEGER, metaspace_after INTEGER, metaspace_capacity INTEGER,
    user_ns INTEGER, sys_ns INTEGER, real_ns INTEGER,
    tenuring_threshold INTEGER, max_tenuring_threshold INTEGER, desired_survivor_bytes INTEGER,
    workers INTEGER,
    phase_us TEXT, -- a JSON array, in the order of the title's phases
    age_bytes TEXT -- a JSON array, from age 1
);

CREATE TABLE cycle_rows (
    id INTEGER PRIMARY KEY, title INTEGER, gc_id INTEGER, clock_ns INTEGER, epoch_ms INTEGER,
    duration_ns INTEGER,
    heap_before INTEGER, heap_after INTEGER, heap_capacity INTEGER, heap_before_percent INTEGER,
    live_bytes INTEGER, allocated_bytes INTEGER, reclaimed_bytes INTEGER, promoted_bytes INTEGER,
    generation_after_bytes INTEGER, metaspace_bytes INTEGER, metaspace_committed_bytes INTEGER,
    tenuring_threshold INTEGER
);

CREATE TABLE concurrent_phase_rows (
    id INTEGER PRIMARY KEY, title INTEGER, gc_id INTEGER, clock_ns INTEGER, epoch_ms INTEGER,
    duration_ns INTEGER, heap_before INTEGER, heap_after INTEGER, heap_capacity INTEGER
);

CREATE TABLE safepoint_rows (
    id INTEGER PRIMARY KEY, title INTEGER, gc_id INTEGER, clock_ns INTEGER, epoch_ms INTEGER,
    reach_ns INTEGER, total_ns INTEGER
);

CREATE TABLE stall_rows (
    id INTEGER PRIMARY KEY, title INTEGER, gc_id INTEGER, clock_ns INTEGER, epoch_ms INTEGER,
    duration_ns INTEGER, thread TEXT
);

CREATE TABLE notice_rows (
    id INTEGER PRIMARY KEY, title INTEGER, gc_id INTEGER, clock_ns INTEGER, epoch_ms INTEGER,
    bytes INTEGER, text TEXT
);

CREATE TABLE sample_rows (
    id INTEGER PRIMARY KEY, title INTEGER, gc_id INTEGER, clock_ns INTEGER, epoch_ms INTEGER,
    bytes INTEGER
);

CREATE TABLE setting_rows (
    id INTEGER PRIMARY KEY, title INTEGER, gc_id INTEGER, clock_ns INTEGER, epoch_ms INTEGER,
    value TEXT
);

CREATE TABLE class_count_rows (
    id INTEGER PRIMARY KEY, title INTEGER, gc_id INTEGER, clock_ns INTEGER, epoch_ms INTEGER,
    rank INTEGER, instances INTEGER, bytes INTEGER, store_left INTEGER, freed_instances INTEGER,
    freed_bytes INTEGER
);

CREATE TABLE unrecognized_rows (
    id INTEGER PRIMARY KEY, title INTEGER, gc_id INTEGER, clock_ns INTEGER, epoch_ms INTEGER,
    text TEXT
);

-- What the interpreter made of an event, which one of the last four columns names.
CREATE TABLE collection_rows (
    id INTEGER PRIMARY KEY, kind INTEGER, heap_before INTEGER, heap_after INTEGER,
    live_bytes INTEGER, allocated_bytes INTEGER, promoted_bytes INTEGER,
    pause_id INTEGER, cycle_id INTEGER, concurrent_phase_id INTEGER, sample_id INTEGER
);

CREATE TABLE collection_kinds (
    id INTEGER PRIMARY KEY, scope TEXT, cause TEXT, examined_old INTEGER,
    allocation_estimated INTEGER, promotion_estimated INTEGER,
    cause_only INTEGER -- it sums up earlier rows, and is kept only to give them its cause
);

-- The interpreter's memory before a line, from which it goes on when later lines change.
CREATE TABLE checkpoint_rows (id INTEGER PRIMARY KEY, bytes BLOB);

-- Where event rows have changed since they were interpreted. A commit leaves none in a file.
CREATE TABLE changed_lines (
    part_id INTEGER, first_line INTEGER, last_line INTEGER,
    PRIMARY KEY (part_id, first_line, last_line)
) WITHOUT ROWID;
