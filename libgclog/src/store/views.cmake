# The pieces of SQL that several views share. views.sql.in names them between @ signs.

# What every event has. `e` is its row, `t` its title and `o` its part, from raw_origins.
set(when "e.id, o.run_id, e.gc_id,
    (e.clock_ns - o.uptime_zero_ns) / 1e9 AS uptime_s,
    (e.clock_ns - o.zero_ns) / 1e9 AS elapsed_s,
    strftime('%Y-%m-%dT%H:%M:%fZ', e.epoch_ms / 1e3, 'unixepoch') AS time")
set(where "o.file, (e.id - o.first_id) >> 4 AS line,
    strftime('%Y-%m-%d %H:%M:%f',
             coalesce(e.epoch_ms, o.origin_epoch_ms + (e.clock_ns - o.zero_ns) / 1000000) / 1e3
                 + coalesce(t.utc_offset_s, o.utc_offset_s, 0), 'unixepoch') AS local_time")

# The rows of a table, in the order of runs and of their logs. CROSS JOIN keeps that order, and
# the + keeps SQLite from going title by title.
foreach(rows pause_rows cycle_rows concurrent_phase_rows stall_rows notice_rows
             sample_rows setting_rows class_count_rows unrecognized_rows)
  set(${rows} "raw_origins o CROSS JOIN ${rows} e ON e.id BETWEEN o.first_id AND o.last_id
    LEFT JOIN titles t ON t.id = +e.title")
endforeach()

set(heap "e.heap_before AS heap_before_bytes, e.heap_after AS heap_after_bytes,
    e.heap_capacity AS heap_capacity_bytes")
set(generation "CASE WHEN t.flags & 512 THEN 'old' WHEN t.flags & 1024 THEN 'young' END AS generation")
set(in_regions "t.flags & 256")
set(pool_unit "iif(${in_regions}, o.region_bytes, 1)")

# The longest pause of safepoint `e` among the rows from one id to another. The JVM writes a safepoint
# after its pauses, so they are those since the safepoint before. The times rule out lost lines.
function(pause_of_safepoint result first last)
  set(${result} "(SELECT id FROM (SELECT p.id, max(p.duration_ns) FROM pause_rows p
        WHERE p.id <= ${last} AND p.id > coalesce(
            (SELECT max(id) FROM safepoint_rows WHERE id >= ${first} AND id <= ${last} AND id <> e.id),
            ${first})
        AND p.duration_ns <= e.total_ns + 1e6
        AND coalesce(p.clock_ns + p.duration_ns + 1e9 >= e.clock_ns, 1)))" PARENT_SCOPE)
endfunction()
pause_of_safepoint(pause_in_this_part o.first_id e.id)
pause_of_safepoint(pause_in_previous_part o.previous_first_id o.previous_last_id)

# The same for a safepoint that was logged apart from the pauses. Those have no index by time, but are
# in its order, so bisection finds the first that can lie in it. Stamps are cut to milliseconds, so a
# short pause may seem to lie in two safepoints. It belongs to the one that it largely fills, or else
# to the one whose end, and then whose length, is nearer to its own.
function(compare_with_pause safepoint)
  set(work "(${safepoint}.total_ns - coalesce(${safepoint}.reach_ns, 0))")
  set(later "(${safepoint}.clock_ns + ${safepoint}.total_ns - p.clock_ns - p.duration_ns)")
  set(in_${safepoint} "p.clock_ns >= ${safepoint}.clock_ns - 1.5e6 AND ${later} >= -1.5e6
        AND p.duration_ns <= ${work} + 1e3" PARENT_SCOPE)
  set(distance_to_${safepoint}
      "(${work} > 2 * p.duration_ns + 2.5e5, abs(round(${later} / 1e6)), ${work})" PARENT_SCOPE)
endfunction()
compare_with_pause(e)
compare_with_pause(n)
set(pause_in_other_log "(WITH RECURSIVE bisection(low, high, last) AS (
        SELECT g.id << 40, (g.id << 40) + ((g.last_line + 1) << 4), ((g.id + 1) << 40) - 1 FROM parts g
        WHERE g.run_id = o.run_id AND NOT g.beside
            AND g.first_ns <= e.clock_ns + e.total_ns + 1.5e6 AND g.last_ns >= e.clock_ns - 1.5e6
        UNION ALL
        SELECT coalesce(early.id + 1, low), iif(early.id, high, low + (high - low) / 2), last
        FROM bisection LEFT JOIN pause_rows early
            ON early.id = (SELECT min(id) FROM pause_rows WHERE id >= low + (high - low) / 2)
            AND early.id < high AND early.clock_ns < e.clock_ns - 1.5e6
        WHERE low < high)
    SELECT p.id FROM bisection CROSS JOIN pause_rows p
        ON p.id IN (SELECT id FROM pause_rows WHERE id BETWEEN low AND last ORDER BY id LIMIT 8)
    WHERE low >= high AND ${in_e} AND NOT EXISTS (
        SELECT * FROM safepoint_rows n
        WHERE n.id IN ((SELECT max(id) FROM safepoint_rows WHERE id >= o.first_id AND id < e.id),
                       (SELECT min(id) FROM safepoint_rows WHERE id <= o.last_id AND id > e.id))
        AND ${in_n} AND ${distance_to_n} < ${distance_to_e})
    ORDER BY p.duration_ns DESC LIMIT 1)")

configure_file(${CMAKE_CURRENT_LIST_DIR}/views.sql.in views.sql @ONLY)
gclog_embed(gclog_objects views_sql ${CMAKE_CURRENT_BINARY_DIR}/views.sql)
