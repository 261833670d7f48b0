# Copies a page, with the output in each `console` block replaced by what its commands print now.
#
# A command starts with "$ ". It goes on after a backslash, or while a double quote is open, and it
# must succeed. Its standard output and error follow, where a line "..." stands for any lines.

BEGIN { LEAST_LIKENESS = 4 }

function is_complete(text) {
    return text !~ /\\$/ && gsub(/"/, "", text) % 2 == 0
}

function fail(how) {
    print page ": " command "\nThis command " how > "/dev/stderr"
    system("cat .output >&2")
    failed = 1
}

function run(    line) {
    print command > ".command"
    close(".command")
    if (system("bash .command >.output 2>&1 </dev/null") != 0)
        fail("failed")
    for (printed_count = 0; (getline line < ".output") > 0;)
        printed[++printed_count] = line ""
    close(".output")
}

# How alike two lines are: the length of their common start, with all numbers taken for equal.
function likeness(a, b,    count) {
    if (a == b)
        return 1e6
    gsub(/ +/, " ", a); gsub(/[0-9.]+/, "0", a)
    gsub(/ +/, " ", b); gsub(/[0-9.]+/, "0", b)
    while (count < length(a) && substr(a, count + 1, 1) == substr(b, count + 1, 1))
        count++
    return count
}

function distance(a, b) {
    return a > b ? a - b : b - a
}

# The printed line from `from` on that is most like `text`. Of equal ones, the nearest to `near`.
function most_like(text, from, near,    at, best, best_score, score) {
    best = from
    best_score = -1
    for (at = from; at <= printed_count; at++) {
        score = likeness(text, printed[at])
        if (score > best_score || (score == best_score && distance(at, near) < distance(best, near))) {
            best = at
            best_score = score
        }
    }
    if (best_score < LEAST_LIKENESS && best_score < length(text))
        fail("prints no line like: " text)
    return best
}

# Where the shown lines from `first` to `last` begin: where they all stand, or else the first of them.
function start_of(first, last, from,    at, same) {
    for (at = from; at + last - first <= printed_count; at++) {
        for (same = 0; first + same <= last && shown[first + same] == printed[at + same];)
            same++
        if (first + same > last)
            return at
    }
    return most_like(shown[first], from, from)
}

# Prints what now stands in the place of those shown lines, and returns the printed line after it.
function print_excerpt(first, last, from,    start, end) {
    start = first == 1 ? 1 : start_of(first, last, from)
    end = last == shown_count ? printed_count : most_like(shown[last], start, start + last - first)
    for (; start <= end && start <= printed_count; start++)
        print printed[start]
    return end + 1
}

function finish_command(    at, first, from) {
    if (command == "")
        return
    run()
    first = from = 1
    for (at = 1; at <= shown_count; at++) {
        if (shown[at] != "...")
            continue
        if (first < at)
            from = print_excerpt(first, at - 1, from)
        print "..."
        first = at + 1
    }
    if (first <= shown_count || shown_count == 0)
        print_excerpt(first, shown_count, from)
    command = ""
    shown_count = 0
}

!in_block { in_block = $0 == "```console"; print; next }
!is_complete(command) { command = command "\n" $0; print; next }
$0 == "```" { finish_command(); in_block = 0; print; next }
/^\$ / { finish_command(); command = substr($0, 3); print; next }
{ shown[++shown_count] = $0 "" }

END { exit failed }
