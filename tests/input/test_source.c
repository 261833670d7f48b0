#include "support/support.h"

#include "base/common.h"
#include "input/files/source.h"

#include <archive.h>
#include <archive_entry.h>
#include <locale.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

struct seen {
    FILE *out;
    char *text; /* "name=content;" for each source, "name!reason;" for each one skipped. */
    size_t length;
    int64_t seek_to, done, total;
    bool stop;
    gclog_status status;
    gclog_error error;
};

static gclog_status note_source(void *context, struct source *source, gclog_error *error)
{
    struct seen *seen = context;
    fprintf(seen->out, "%s%s=", source->named ? "*" : "", source->name);
    if (seen->seek_to)
        source_seek(source, seen->seek_to);
    const char *bytes;
    size_t length;
    do {
        TRY(source_read(source, &bytes, &length, error));
        fwrite(bytes, 1, length, seen->out);
    } while (length > 0);
    fputc(';', seen->out);
    return GCLOG_OK;
}

static void note_skipped(void *context, const char *name, const char *reason)
{
    fprintf(((struct seen *)context)->out, "%s!%s;", name, reason);
}

static bool note_progress(void *context, int64_t done, int64_t total)
{
    struct seen *seen = context;
    seen->done = done;
    seen->total = total;
    return !seen->stop;
}

static bool is_old(void *context, const char *path, int64_t disk_bytes, int64_t modified_ns)
{
    return strstr(path, "old");
}

static void walk(struct seen *seen, const char *path, const char *other_path)
{
    const char *paths[] = {path, other_path};
    struct source_visitor visitor = {seen, note_source, is_old, note_skipped, note_progress};
    seen->out = open_memstream(&seen->text, &seen->length);
    seen->status = source_walk(paths, other_path ? 2 : 1, &visitor, &seen->error);
    fclose(seen->out);
}

static void expect(const char *path, const char *expected)
{
    struct seen seen = {0};
    walk(&seen, path, NULL);
    assert_string_equal(seen.error.message, "");
    assert_string_equal(seen.text, expected);
    free(seen.text);
}

static void expect_failure(const char *path, gclog_status status, const char *message)
{
    struct seen seen = {0};
    walk(&seen, path, NULL);
    free(seen.text);
    assert_int_equal(seen.status, status);
    assert_contains(seen.error.message, path);
    assert_contains(seen.error.message, message);
}

/* Packs the files, named up to a NULL. Format "raw" only compresses; `filter` may be NULL. */
static void pack(const char *path, const char *format, const char *filter, ...)
{
    struct archive *archive = archive_write_new();
    assert_int_equal(archive_write_set_format_by_name(archive, format), ARCHIVE_OK);
    if (filter)
        assert_int_equal(archive_write_add_filter_by_name(archive, filter), ARCHIVE_OK);
    assert_int_equal(archive_write_open_filename(archive, path), ARCHIVE_OK);
    va_list names;
    va_start(names, filter);
    for (const char *name; (name = va_arg(names, const char *));) {
        size_t length;
        char *content = read_file(name, &length);
        struct archive_entry *entry = archive_entry_new();
        archive_entry_set_pathname(entry, name);
        archive_entry_set_filetype(entry, AE_IFREG);
        archive_entry_set_size(entry, (la_int64_t)length);
        assert_int_equal(archive_write_header(archive, entry), ARCHIVE_OK);
        archive_write_data(archive, content, length);
        archive_entry_free(entry);
        free(content);
    }
    va_end(names);
    assert_int_equal(archive_write_free(archive), ARCHIVE_OK);
}

/* Several blocks of text that does not compress to nothing. */
static void write_numbers(const char *path)
{
    FILE *file = fopen(path, "w");
    for (unsigned i = 0; i < 30000; i++)
        fprintf(file, "%u\n", i * 2654435761U);
    fclose(file);
}

static void folders_are_walked_in_order_and_once(void **state)
{
    assert_int_equal(mkdir("logs", 0700) | mkdir("logs/deeper", 0700), 0);
    write_text("logs/gc.log.10", "ten");
    write_text("logs/gc.log.2", "two");
    write_text("logs/old.log", "passed over");
    write_text("logs/deeper/empty", "");
    assert_int_equal(symlink("..", "logs/deeper/loop") | symlink("gc.log.2", "logs/latest"), 0);
    assert_int_equal(symlink("nowhere", "logs/broken") | mkfifo("logs/pipe", 0600), 0);
    struct seen seen = {0};
    walk(&seen, "logs/", "logs/gc.log.10");
    assert_string_equal(seen.text, "logs/broken!No such file or directory;"
                                   "logs/pipe!not a regular file;"
                                   "logs/deeper/empty=;logs/gc.log.2=two;*logs/gc.log.10=ten;");
    assert_int_equal(seen.done, 6);
    assert_int_equal(seen.total, 17);
    free(seen.text);
    expect_failure("missing.log", GCLOG_EIO, "No such file");
}

static void a_file_is_read_from_an_offset_and_can_be_stopped(void **state)
{
    write_text("gc.log", "one\ntwo\n");
    struct seen resumed = {.seek_to = 4}, stopped = {.stop = true};
    walk(&resumed, "gc.log", NULL);
    assert_string_equal(resumed.text, "*gc.log=two\n;");
    walk(&stopped, "gc.log", NULL);
    assert_int_equal(stopped.status, GCLOG_STOPPED);
    free(resumed.text);
    free(stopped.text);
}

static void pipes_are_read_and_unpacked(void **state)
{
    write_text("gc.log", "piped");
    pack("logs.zip", "zip", NULL, "gc.log", NULL);
    FILE *pipe = popen("cat logs.zip", "r");
    int saved = dup(STDIN_FILENO);
    dup2(fileno(pipe), STDIN_FILENO);
    expect("-", "(standard input)/gc.log=piped;");
    dup2(saved, STDIN_FILENO);
    close(saved);
    pclose(pipe);
}

static void compressed_files_are_told_by_content_and_damage_is_an_error(void **state)
{
    static const char *const filters[] = {"gzip", "bzip2", "xz", "zstd", "lz4"};
    write_numbers("gc.log");
    write_text("empty", "");
    pack("nothing", "raw", "xz", "empty", NULL);
    expect("nothing", "*nothing=;");
    char *numbers = read_file("gc.log", NULL), *expected;
    assert_true(asprintf(&expected, "*packed=%s;", numbers) > 0);
    for (size_t i = 0; i < COUNT_OF(filters); i++) {
        pack("packed", "raw", filters[i], "gc.log", NULL);
        expect("packed", expected);
        size_t length;
        char *packed = read_file("packed", &length);
        write_file("cut", packed, length * 2 / 3);
        expect_failure("cut", GCLOG_EFORMAT, "damaged or cut short");
        write_file("stub", packed, 6);
        expect_failure("stub", GCLOG_EFORMAT, "damaged or cut short");
        free(packed);
    }
    free(numbers);
    free(expected);
}

static void gzip_is_checked_and_may_have_several_members(void **state)
{
    write_text("gc.log", "one\n");
    pack("gc.gz", "raw", "gzip", "gc.log", NULL);
    struct outcome outcome = shell("cat gc.gz gc.gz >twice.gz && head -c 99 /dev/zero >>twice.gz");
    outcome_free(&outcome);
    expect("twice.gz", "*twice.gz=one\none\n;");
    size_t length;
    char *packed = read_file("gc.gz", &length);
    packed[length - 8] ^= 1; /* The checksum. */
    write_file("changed.gz", packed, length);
    expect_failure("changed.gz", GCLOG_EFORMAT, "incorrect data check");
    free(packed);
}

/* Parallel compressors write several streams. A cut between two of them leaves a whole file. */
static void a_cut_in_any_stream_is_an_error(void **state)
{
    static const char *const filters[] = {"gzip", "bzip2", "xz", "zstd", "lz4"};
    enum {
        LONGEST_MAGIC = 6
    };
    write_text("a.log", "one one one one one one\n");
    for (size_t i = 0; i < COUNT_OF(filters); i++) {
        pack("once", "raw", filters[i], "a.log", NULL);
        assert_command("cat once once >twice", 0, "", "");
        expect("twice", "*twice=one one one one one one\none one one one one one\n;");
        size_t length;
        char *twice = read_file("twice", &length);
        for (size_t cut = LONGEST_MAGIC; cut < length; cut++) {
            write_file("cut", twice, cut);
            if (cut != length / 2)
                expect_failure("cut", GCLOG_EFORMAT, "damaged or cut short");
        }
        write_file("cut", twice, length / 2 + 2);
        pack("wrapped", "raw", filters[(i + 1) % COUNT_OF(filters)], "cut", NULL);
        expect_failure("wrapped", GCLOG_EFORMAT, "damaged or cut short");
        twice[length / 2] ^= 1;
        write_file("changed", twice, length);
        expect_failure("changed", GCLOG_EFORMAT, "damaged or cut short");
        free(twice);
    }
}

static void joined_tar_files_are_read_to_the_end(void **state)
{
    write_text("a.log", "one");
    write_text("b.log", "two");
    assert_command("{ tar c a.log; tar c b.log; } >both.tar", 0, "", "");
    expect("both.tar", "both.tar/a.log=one;both.tar/b.log=two;");
}

static void joined_zip_files_are_refused(void **state)
{
    write_numbers("a.log");
    write_text("b.log", "two");
    pack("a.zip", "zip", NULL, "a.log", NULL);
    pack("b.zip", "zip", NULL, "b.log", NULL);
    assert_command(
        "cat a.zip b.zip >ab.zip; cat b.zip a.zip | gzip >ba.gz; cat b.zip b.zip >bb.zip", 0, "",
        "");
    expect_failure("ab.zip", GCLOG_EFORMAT, "several zip files joined");
    expect_failure("ba.gz", GCLOG_EFORMAT, "several zip files joined");
    expect_failure("bb.zip", GCLOG_EFORMAT, "several zip files joined");
}

/* Such a zip is read from its start, so a cut in the directory at its end loses nothing. */
static void a_cut_zip_in_another_layer_is_an_error_or_whole(void **state)
{
    write_text("a.log", "one");
    write_text("b.log", "two");
    pack("whole.zip", "zip", NULL, "a.log", "b.log", NULL);
    size_t length;
    char *zip = read_file("whole.zip", &length);
    for (size_t cut = 4; cut < length; cut++) {
        write_file("cut.zip", zip, cut);
        pack("outer", "raw", "gzip", "cut.zip", NULL);
        struct seen seen = {0};
        walk(&seen, "outer", NULL);
        if (seen.status != GCLOG_EFORMAT)
            assert_string_equal(seen.text, "outer/a.log=one;outer/b.log=two;");
        free(seen.text);
    }
    free(zip);
}

static void archives_nest_up_to_the_limit(void **state)
{
    write_text("gc.log", "new");
    write_text("._gc.log", "a resource fork");
    write_text("gc.log.0", "older");
    pack("gc.log.0.gz", "raw", "gzip", "gc.log.0", NULL);
    pack("app.jar", "zip", NULL, "gc.log", NULL);
    pack("a.zip", "zip", NULL, "gc.log.0.gz", "._gc.log", "app.jar", "gc.log", NULL);
    expect("a.zip", "a.zip/gc.log.0.gz=older;a.zip/app.jar!a Java archive;a.zip/gc.log=new;");
    pack("b.tgz", "gnutar", "gzip", "a.zip", NULL);
    expect("b.tgz", "b.tgz/a.zip/gc.log.0.gz=older;b.tgz/a.zip/app.jar!a Java archive;"
                    "b.tgz/a.zip/gc.log=new;");
    for (int layers = 1; layers <= 9; layers++) {
        pack("outer", "raw", "gzip", "gc.log", NULL);
        assert_int_equal(rename("outer", "gc.log"), 0);
        if (layers == 8)
            expect("gc.log", "*gc.log=new;");
    }
    expect_failure("gc.log", GCLOG_ELIMIT, "more than 8 layers");
}

static void a_cut_archive_is_an_error_wherever_it_is_cut(void **state)
{
    write_text("a.log", "one");
    write_text("b.log", "two");
    pack("whole.tar", "ustar", NULL, "a.log", "b.log", NULL);
    pack("whole.zip", "zip", NULL, "a.log", "b.log", NULL);
    size_t zip_length;
    char *tar = read_file("whole.tar", NULL), *zip = read_file("whole.zip", &zip_length);
    for (size_t length = 512; length <= 2048; length++) {
        write_file("cut.tar", tar, length);
        expect_failure("cut.tar", GCLOG_EFORMAT, "tar data is damaged");
    }
    for (size_t length = 4; length < zip_length; length++) {
        write_file("cut.zip", zip, length);
        expect_failure("cut.zip", GCLOG_EFORMAT, "zip data is damaged");
    }
    free(tar);
    free(zip);
}

static void member_names_need_no_locale(void **state)
{
    write_text("caf\xc3\xa9.log", "one");
    assert_non_null(setlocale(LC_CTYPE, "C.UTF-8"));
    pack("a.zip", "zip", NULL, "caf\xc3\xa9.log", NULL);
    setlocale(LC_CTYPE, "C");
    expect("a.zip", "a.zip/caf\xc3\xa9.log=one;");
}

static void utf16_becomes_utf8(void **state)
{
    static const uint16_t odd_units[] = {0xe9, 0xd83d, 0xde00, 0xd83d, '\n'};
    for (int big_endian = 0; big_endian <= 1; big_endian++) {
        char *expected;
        size_t length;
        FILE *file = fopen("gc.log", "w"), *utf8 = open_memstream(&expected, &length);
        fputs(big_endian ? "\xfe\xff" : "\xff\xfe", file);
        fputs("*gc.log=\xef\xbb\xbf", utf8);
        /* Lines of every length put the pair across every boundary. */
        for (size_t letters = 0; letters < 500; letters++) {
            for (size_t i = 0; i < letters + COUNT_OF(odd_units); i++) {
                uint16_t unit = i < letters ? 'x' : odd_units[i - letters];
                fputc(big_endian ? unit >> 8 : unit & 0xff, file);
                fputc(big_endian ? unit & 0xff : unit >> 8, file);
                fputs(i < letters ? "x" : "", utf8);
            }
            fputs("\xc3\xa9\xf0\x9f\x98\x80\xef\xbf\xbd\n", utf8);
        }
        fputc(';', utf8);
        fclose(file);
        fclose(utf8);
        expect("gc.log", expected);
        free(expected);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        scratch_test(folders_are_walked_in_order_and_once),
        scratch_test(a_file_is_read_from_an_offset_and_can_be_stopped),
        scratch_test(pipes_are_read_and_unpacked),
        scratch_test(compressed_files_are_told_by_content_and_damage_is_an_error),
        scratch_test(gzip_is_checked_and_may_have_several_members),
        scratch_test(a_cut_in_any_stream_is_an_error),
        scratch_test(joined_zip_files_are_refused),
        scratch_test(joined_tar_files_are_read_to_the_end),
        scratch_test(a_cut_zip_in_another_layer_is_an_error_or_whole),
        scratch_test(archives_nest_up_to_the_limit),
        scratch_test(a_cut_archive_is_an_error_wherever_it_is_cut),
        scratch_test(member_names_need_no_locale),
        scratch_test(utf16_becomes_utf8),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
