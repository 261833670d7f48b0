# Writes the log of a made-up program under OpenJ9 or a native image, for tests and the benchmark.
# The program has a heap of 1024 MiB, allocates 100 MiB/s, and keeps 100 MiB and what it leaks.
#
#   awk -f model_log.awk -v collector=gencon -v seconds=3600 [-v leak=MIB_PER_S] [-v rotate=PAUSES]
#
# The collector is an OpenJ9 policy or "native". With `rotate`, the files are verbosegc.001.log and
# so on. The log ends as the JVM's would if the heap runs out.

function put(text) { if (file) print text >file; else print text }
function bytes(mib) { return sprintf("%.0f", mib * 1048576) }
function live() { return 100 + leak * now }

function stamp(    ms) {
    ms = int(now * 1000 + 0.5)
    return sprintf("timestamp=\"2026-01-%02dT%02d:%02d:%02d.%03d\"", 1 + ms / 86400000,
                   ms / 3600000 % 24, ms / 60000 % 60, ms / 1000 % 60, ms % 1000)
}

function stanza(name, attributes, end) {
    put("<" name " id=\"" ++id "\" " attributes " " stamp() (end ? end : " />"))
}

function start_file() {
    if (rotate) file = sprintf("verbosegc.%03d.log", ++files)
    put("<?xml version=\"1.0\" ?>\n\n<verbosegc xmlns=\"http://www.ibm.com/j9/verbosegc\" version=\"model\">\n")
    stanza("initialized", "", ">")
    put("  <attribute name=\"gcPolicy\" value=\"-Xgcpolicy:" collector "\" />")
    put("  <attribute name=\"maxHeapSize\" value=\"0x40000000\" />\n  <vmargs>")
    put("    <vmarg name=\"-Xmx1g\" />\n    <vmarg name=\"-Ddb.password=swordfish\" />")
    put("    <vmarg name=\"-Xverbosegclog:verbosegc.%seq.log" (rotate ? ",99," rotate : "") "\" />")
    put("  </vmargs>\n</initialized>\n")
}

function space(indent, type, used, total, end) {
    put(indent "<mem type=\"" type "\" free=\"" bytes(total - used) "\" total=\"" bytes(total) "\"" end)
}

function memory() {
    put("  <mem-info id=\"" ++id "\" free=\"" bytes(1024 - survivor - young - old) "\" total=\"" bytes(1024) "\">")
    if (collector == "gencon") {
        space("    ", "nursery", young + survivor, nursery + survivor, ">")
        space("      ", "allocate", young, nursery, " />")
        space("      ", "survivor", survivor, survivor, " />")
        put("    </mem>")
    }
    if (collector == "balanced") space("    ", "eden", young, nursery, " />")
    else space("    ", "tenure", old, 1024 - survivor - nursery, " />")
    put("  </mem-info>")
}

function stop_world() {
    stanza("exclusive-start", sprintf("intervalms=\"%.3f\"", (now - stopped) * 1000), ">")
    put("  <response-info timems=\"0.050\" threads=\"3\" lastname=\"worker\" />\n</exclusive-start>")
    stopped = now
}

function start_world() {
    stanza("exclusive-end", sprintf("durationms=\"%.3f\"", (now - stopped) * 1000))
    put("")
    if (rotate && ++pauses % rotate == 0) { put("</verbosegc>"); close(file); start_file() }
}

function collect(type, operation, ms, young_after, old_after) {
    stanza("gc-start", "type=\"" type "\"", ">"); memory(); put("</gc-start>")
    now += ms / 1000; young = young_after; old = old_after
    stanza("gc-op", "type=\"" operation "\" timems=\"" ms ".000\"")
    stanza("gc-end", "type=\"" type "\" durationms=\"" ms ".000\" usertimems=\"" 4 * ms ".000\" systemtimems=\"0.000\" activeThreads=\"4\"", ">")
    memory(); put("</gc-end>")
}

function whole_cycle(type, operation, ms, young_after, old_after) {
    stanza("cycle-start", "type=\"" type "\"")
    collect(type, operation, ms, young_after, old_after)
    stanza("cycle-end", "type=\"" type "\"")
}

function concurrent_global() {
    stop_world(); stanza("cycle-start", "type=\"global\""); now += 0.001; start_world()
    now += 0.1
    stop_world(); stanza("concurrent-global-final", "")
    collect("global", "sweep", 30, young, live() - young)
    stanza("cycle-end", "type=\"global\""); start_world()
}

function allocate(mib) { now += mib / 100; return mib }

function step_gencon() {
    young += allocate(nursery - young)
    stop_world(); stanza("af-start", "type=\"nursery\"")
    whole_cycle("scavenge", "scavenge", 10, 4, old + 5 + 2 * leak); start_world()
    if (old > 700 || old > live() + 200) concurrent_global()
}

function step_balanced() {
    young += allocate(nursery)
    stop_world(); stanza("allocation-taxation", "")
    whole_cycle("partial gc", "copy forward", 20, 0, marked ? live() : old + 5 + 2 * leak); start_world()
    marked = old > live() + 200 || old > 780
    if (marked) { stop_world(); whole_cycle("global mark phase", "mark increment", 15, 0, old); start_world() }
}

function step_optthruput() {
    old += allocate(1024 - old)
    stop_world(); stanza("af-start", ""); whole_cycle("global", "mark", 80, 0, live()); start_world()
}

function step_optavgpause() { old += allocate(990 - old); concurrent_global() }

function heartbeat(type, least_free, most_free) {
    now += 0.5
    stanza("gc-op", "type=\"heartbeat\"", ">")
    put("  <quanta quantumCount=\"50\" quantumType=\"" type "\" minTimeMs=\"2.000\" meanTimeMs=\"3.000\" maxTimeMs=\"3.500\" />")
    put("  <free-mem type=\"heap\" minBytes=\"" bytes(least_free) "\" maxBytes=\"" bytes(most_free) "\" />\n</gc-op>")
}

function step_metronome() {
    old += allocate(900 - old)
    stanza("trigger-start", ""); stanza("cycle-start", "type=\"global\"")
    heartbeat("mark", 74, 124); heartbeat("sweep", 24, 1024 - live()); old = live()
    stanza("cycle-end", "type=\"global\""); stanza("trigger-end", "")
}

function native_line(text) { put(sprintf("[%.3fs] GC(%d) %s", now, id, text)) }
function change(before, after) { return sprintf("%.2fM->%.2fM", before, after) }

function step_native(    full, after) {
    full = old > live() + 200 || old > 800
    allocate(nursery)
    native_line("Collect on allocation")
    now += full ? 0.08 : 0.01; after = full ? live() : old + 5 + 2 * leak
    native_line("  Eden: " change(nursery, 0)); native_line("  Survivor: " change(0, 0))
    native_line("  Old: " change(old, after)); native_line("  Free: " change(0, nursery))
    native_line("Pause " (full ? "Full" : "Incremental") " GC (Collect on allocation) " change(nursery + old, after) (full ? " 80.000ms" : " 10.000ms"))
    old = after; id++
}

function run_out() {
    if (collector == "native") {
        put("Exception in thread \"main\" java.lang.OutOfMemoryError: Garbage-collected heap size exceeded.")
    } else if (collector == "metronome") {
        stanza("out-of-memory", "memorySpaceName=\"Heap\"")
    } else {
        young = nursery; old = 1024 - nursery - survivor
        stop_world(); stanza("af-start", "")
        whole_cycle("global", "mark", 300, young, old); whole_cycle("global", "compact", 900, young, old)
        stanza("allocation-unsatisfied", "bytesRequested=\"4096\""); start_world()
    }
}

BEGIN {
    nursery = collector ~ /^(gencon|balanced|native)$/ ? 200 : 0
    survivor = collector == "gencon" ? 56 : 0
    if (collector == "native") { native_line("Using Serial GC"); native_line("  Maximum heap size: 1024M") }
    else start_file()
    while (now < seconds && live() < 760) {
        if (collector == "gencon") step_gencon()
        else if (collector == "balanced") step_balanced()
        else if (collector == "optthruput") step_optthruput()
        else if (collector == "optavgpause") step_optavgpause()
        else if (collector == "metronome") step_metronome()
        else step_native()
    }
    if (now < seconds) run_out()
    if (collector != "native") put("</verbosegc>")
}
