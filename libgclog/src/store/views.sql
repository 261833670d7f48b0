-- The documented face of the database: docs/database.md. The flag bits are those of gclog/events.h.

-- Each part's rows, in the order of runs and of their logs. CROSS JOIN keeps that order.
CREATE VIEW raw_origins AS
SELECT r.id AS run_id, p.id << 40 AS first_id, ((p.id + 1) << 40) - 1 AS last_id, f.name AS file,
    r.zero_ns, iif(r.clock = 'uptime', 0, NULL) AS uptime_zero_ns,
    coalesce(r.region_bytes, r.inferred_region_bytes) AS region_bytes
FROM run_rows r CROSS JOIN parts p ON p.run_id = r.id CROSS JOIN files f ON f.id = p.file_id;

CREATE VIEW runs AS
SELECT r.id, r.key, r.name, r.collector, r.generational, r.jdk, r.version, r.host, r.pid, r.cpus,
    r.memory_bytes, r.heap_initial_bytes, r.heap_max_bytes, r.metaspace_max_bytes,
    coalesce(r.region_bytes, r.inferred_region_bytes) AS region_bytes,
    CASE WHEN r.region_bytes THEN 0 WHEN r.inferred_region_bytes THEN 1 END AS region_bytes_inferred,
    iif(r.unified, 'unified', 'legacy') AS format, r.clock, r.starts_at_launch, r.exited,
    r.first_ns / 1e9 AS first_s, r.last_ns / 1e9 AS last_s,
    strftime('%Y-%m-%dT%H:%M:%fZ', (r.origin_epoch_ms + r.first_ns / 1000000) / 1e3, 'unixepoch')
        AS first_time,
    r.utc_offset_s
FROM run_rows r;

CREATE VIEW log_files AS
SELECT p.run_id, p.position, f.name AS file, p.first_line, p.last_line, p.ignored_lines,
    (p.first_ns - r.zero_ns) / 1e9 AS first_s, (p.last_ns - r.zero_ns) / 1e9 AS last_s, p.after_gap
FROM run_rows r CROSS JOIN parts p ON p.run_id = r.id CROSS JOIN files f ON f.id = p.file_id;

CREATE VIEW pauses AS
SELECT e.id, o.run_id, e.gc_id,
    (e.clock_ns - o.uptime_zero_ns) / 1e9 AS uptime_s,
    (e.clock_ns - o.zero_ns) / 1e9 AS elapsed_s,
    strftime('%Y-%m-%dT%H:%M:%fZ', e.epoch_ms / 1e3, 'unixepoch') AS time,
    t.kind, t.name, t.cause, e.duration_ns / 1e6 AS duration_ms,
    e.heap_before AS heap_before_bytes,
    e.heap_after AS heap_after_bytes,
    e.heap_capacity AS heap_capacity_bytes,
    (e.young_before - e.survivor_before) * iif(t.flags & 256, o.region_bytes, 1) AS eden_before_bytes,
    (e.young_after - e.survivor_after) * iif(t.flags & 256, o.region_bytes, 1) AS eden_after_bytes,
    e.young_before * iif(t.flags & 256, o.region_bytes, 1) AS young_before_bytes,
    e.young_after * iif(t.flags & 256, o.region_bytes, 1) AS young_after_bytes,
    e.young_capacity * iif(t.flags & 256, o.region_bytes, 1) AS young_capacity_bytes,
    e.survivor_before * iif(t.flags & 256, o.region_bytes, 1) AS survivor_before_bytes,
    e.survivor_after * iif(t.flags & 256, o.region_bytes, 1) AS survivor_after_bytes,
    e.survivor_capacity * iif(t.flags & 256, o.region_bytes, 1) AS survivor_capacity_bytes,
    e.old_before * iif(t.flags & 256, o.region_bytes, 1) AS old_before_bytes,
    e.old_after * iif(t.flags & 256, o.region_bytes, 1) AS old_after_bytes,
    e.old_capacity * iif(t.flags & 256, o.region_bytes, 1) AS old_capacity_bytes,
    e.humongous_before * iif(t.flags & 256, o.region_bytes, 1) AS humongous_before_bytes,
    e.humongous_after * iif(t.flags & 256, o.region_bytes, 1) AS humongous_after_bytes,
    e.metaspace_before AS metaspace_before_bytes,
    e.metaspace_after AS metaspace_after_bytes,
    e.metaspace_capacity AS metaspace_capacity_bytes,
    iif(t.flags & 256, e.young_before - e.survivor_before, NULL) AS eden_before_regions,
    iif(t.flags & 256, e.young_after - e.survivor_after, NULL) AS eden_after_regions,
    iif(t.flags & 256, e.survivor_before, NULL) AS survivor_before_regions,
    iif(t.flags & 256, e.survivor_after, NULL) AS survivor_after_regions,
    iif(t.flags & 256, e.old_before, NULL) AS old_before_regions,
    iif(t.flags & 256, e.old_after, NULL) AS old_after_regions,
    iif(t.flags & 256, e.humongous_before, NULL) AS humongous_before_regions,
    iif(t.flags & 256, e.humongous_after, NULL) AS humongous_after_regions,
    e.user_ns / 1e9 AS user_s, e.sys_ns / 1e9 AS sys_s, e.real_ns / 1e9 AS real_s,
    e.tenuring_threshold, e.max_tenuring_threshold, e.desired_survivor_bytes,
    (t.flags & 1) > 0 AS starts_marking, (t.flags & 4) > 0 AS evacuation_failed,
    (t.flags & 8) > 0 AS evacuation_pinned, (t.flags & 16) > 0 AS promotion_failed,
    (t.flags & 32) > 0 AS concurrent_mode_failed, (t.flags & 64) > 0 AS escalated,
    (t.flags & 128) > 0 AS last_resort,
    CASE WHEN t.flags & 512 THEN 'old' WHEN t.flags & 1024 THEN 'young' END AS generation,
    o.file, (e.id - o.first_id) >> 4 AS line
FROM raw_origins o CROSS JOIN pause_rows e ON e.id BETWEEN o.first_id AND o.last_id
    LEFT JOIN titles t ON t.id = e.title;

-- Not `phases ->> key`: SQLite 3.40 bars that from a view under trusted_schema = OFF.
CREATE VIEW phases AS
SELECT p.id AS pause_id, p.run_id, p.gc_id, p.uptime_s, p.elapsed_s, p.kind,
    n.value AS name, d.value / 1e3 AS duration_ms
FROM pauses p CROSS JOIN pause_rows e ON e.id = p.id CROSS JOIN titles t ON t.id = e.title
    CROSS JOIN json_each(e.phase_us) d CROSS JOIN json_each(t.phases) n ON n.key = d.key;

CREATE VIEW ages AS
SELECT p.id AS pause_id, p.run_id, p.gc_id, p.uptime_s, p.elapsed_s, a.key + 1 AS age,
    a.value AS bytes
FROM pauses p CROSS JOIN pause_rows e ON e.id = p.id CROSS JOIN json_each(e.age_bytes) a;

CREATE VIEW cycles AS
SELECT e.id, o.run_id, e.gc_id,
    (e.clock_ns - o.uptime_zero_ns) / 1e9 AS uptime_s,
    (e.clock_ns - o.zero_ns) / 1e9 AS elapsed_s,
    strftime('%Y-%m-%dT%H:%M:%fZ', e.epoch_ms / 1e3, 'unixepoch') AS time,
    t.name, t.cause,
    CASE WHEN t.flags & 512 THEN 'old' WHEN t.flags & 1024 THEN 'young' END AS generation,
    (t.flags & 65536) > 0 AS within_collection, (t.flags & 131072) > 0 AS aborted,
    e.duration_ns / 1e6 AS duration_ms,
    e.heap_before AS heap_before_bytes,
    e.heap_after AS heap_after_bytes,
    e.heap_capacity AS heap_capacity_bytes,
    e.heap_before_percent, e.live_bytes, e.allocated_bytes, e.reclaimed_bytes, e.promoted_bytes,
    e.generation_after_bytes, e.metaspace_bytes, e.metaspace_committed_bytes, e.tenuring_threshold,
    o.file, (e.id - o.first_id) >> 4 AS line
FROM raw_origins o CROSS JOIN cycle_rows e ON e.id BETWEEN o.first_id AND o.last_id
    LEFT JOIN titles t ON t.id = e.title;

CREATE VIEW concurrent_phases AS
SELECT e.id, o.run_id, e.gc_id,
    (e.clock_ns - o.uptime_zero_ns) / 1e9 AS uptime_s,
    (e.clock_ns - o.zero_ns) / 1e9 AS elapsed_s,
    strftime('%Y-%m-%dT%H:%M:%fZ', e.epoch_ms / 1e3, 'unixepoch') AS time,
    t.name, CASE WHEN t.flags & 512 THEN 'old' WHEN t.flags & 1024 THEN 'young' END AS generation,
    e.duration_ns / 1e6 AS duration_ms,
    e.heap_before AS heap_before_bytes,
    e.heap_after AS heap_after_bytes,
    e.heap_capacity AS heap_capacity_bytes,
    o.file, (e.id - o.first_id) >> 4 AS line
FROM raw_origins o CROSS JOIN concurrent_phase_rows e ON e.id BETWEEN o.first_id AND o.last_id
    LEFT JOIN titles t ON t.id = e.title;

CREATE VIEW safepoints AS
SELECT e.id, o.run_id, e.gc_id,
    (e.clock_ns - o.uptime_zero_ns) / 1e9 AS uptime_s,
    (e.clock_ns - o.zero_ns) / 1e9 AS elapsed_s,
    strftime('%Y-%m-%dT%H:%M:%fZ', e.epoch_ms / 1e3, 'unixepoch') AS time,
    t.name AS operation, e.reach_ns / 1e6 AS reach_ms, e.total_ns / 1e6 AS total_ms,
    o.file, (e.id - o.first_id) >> 4 AS line
FROM raw_origins o CROSS JOIN safepoint_rows e ON e.id BETWEEN o.first_id AND o.last_id
    LEFT JOIN titles t ON t.id = e.title;

CREATE VIEW stalls AS
SELECT e.id, o.run_id, e.gc_id,
    (e.clock_ns - o.uptime_zero_ns) / 1e9 AS uptime_s,
    (e.clock_ns - o.zero_ns) / 1e9 AS elapsed_s,
    strftime('%Y-%m-%dT%H:%M:%fZ', e.epoch_ms / 1e3, 'unixepoch') AS time,
    t.name AS kind, e.thread, e.duration_ns / 1e6 AS duration_ms,
    o.file, (e.id - o.first_id) >> 4 AS line
FROM raw_origins o CROSS JOIN stall_rows e ON e.id BETWEEN o.first_id AND o.last_id
    LEFT JOIN titles t ON t.id = e.title;

CREATE VIEW notices AS
SELECT e.id, o.run_id, e.gc_id,
    (e.clock_ns - o.uptime_zero_ns) / 1e9 AS uptime_s,
    (e.clock_ns - o.zero_ns) / 1e9 AS elapsed_s,
    strftime('%Y-%m-%dT%H:%M:%fZ', e.epoch_ms / 1e3, 'unixepoch') AS time,
    t.kind, e.bytes, e.text,
    o.file, (e.id - o.first_id) >> 4 AS line
FROM raw_origins o CROSS JOIN notice_rows e ON e.id BETWEEN o.first_id AND o.last_id
    LEFT JOIN titles t ON t.id = e.title;

CREATE VIEW samples AS
SELECT e.id, o.run_id, e.gc_id,
    (e.clock_ns - o.uptime_zero_ns) / 1e9 AS uptime_s,
    (e.clock_ns - o.zero_ns) / 1e9 AS elapsed_s,
    strftime('%Y-%m-%dT%H:%M:%fZ', e.epoch_ms / 1e3, 'unixepoch') AS time,
    t.kind AS measure, e.bytes,
    o.file, (e.id - o.first_id) >> 4 AS line
FROM raw_origins o CROSS JOIN sample_rows e ON e.id BETWEEN o.first_id AND o.last_id
    LEFT JOIN titles t ON t.id = e.title;

CREATE VIEW settings AS
SELECT e.id, o.run_id, e.gc_id,
    (e.clock_ns - o.uptime_zero_ns) / 1e9 AS uptime_s,
    (e.clock_ns - o.zero_ns) / 1e9 AS elapsed_s,
    strftime('%Y-%m-%dT%H:%M:%fZ', e.epoch_ms / 1e3, 'unixepoch') AS time,
    t.name, e.value,
    o.file, (e.id - o.first_id) >> 4 AS line
FROM raw_origins o CROSS JOIN setting_rows e ON e.id BETWEEN o.first_id AND o.last_id
    LEFT JOIN titles t ON t.id = e.title;

CREATE VIEW class_histograms AS
SELECT e.id, o.run_id, e.gc_id,
    (e.clock_ns - o.uptime_zero_ns) / 1e9 AS uptime_s,
    (e.clock_ns - o.zero_ns) / 1e9 AS elapsed_s,
    strftime('%Y-%m-%dT%H:%M:%fZ', e.epoch_ms / 1e3, 'unixepoch') AS time,
    t.kind, e.rank, t.name, e.instances, e.bytes, e.store_left, e.freed_instances, e.freed_bytes,
    o.file, (e.id - o.first_id) >> 4 AS line
FROM raw_origins o CROSS JOIN class_count_rows e ON e.id BETWEEN o.first_id AND o.last_id
    LEFT JOIN titles t ON t.id = e.title;

CREATE VIEW unrecognized_lines AS
SELECT e.id, o.run_id, e.gc_id,
    (e.clock_ns - o.uptime_zero_ns) / 1e9 AS uptime_s,
    (e.clock_ns - o.zero_ns) / 1e9 AS elapsed_s,
    strftime('%Y-%m-%dT%H:%M:%fZ', e.epoch_ms / 1e3, 'unixepoch') AS time,
    e.text,
    o.file, (e.id - o.first_id) >> 4 AS line
FROM raw_origins o CROSS JOIN unrecognized_rows e ON e.id BETWEEN o.first_id AND o.last_id
    LEFT JOIN titles t ON t.id = e.title;

-- What each young-only pause, or each young collection of ZGC, moved to the old generation. JDK 8's G1
-- counts humongous objects as old, so a pause that frees some can only be read as none promoted.
CREATE VIEW promotion AS
SELECT id, run_id, gc_id, uptime_s, elapsed_s, time,
    max(0, coalesce(old_after_bytes - old_before_bytes,
                    heap_after_bytes - young_after_bytes - heap_before_bytes + young_before_bytes))
        AS promoted_bytes,
    file, line
FROM pauses
WHERE kind = 'young' AND NOT promotion_failed AND promoted_bytes IS NOT NULL
UNION ALL
SELECT id, run_id, gc_id, uptime_s, elapsed_s, time, promoted_bytes, file, line
FROM cycles
WHERE promoted_bytes IS NOT NULL;
