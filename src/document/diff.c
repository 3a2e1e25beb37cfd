/* Myers' algorithm: for each number of changed lines in turn, how far along each diagonal of the grid of old and new
 * lines that many changes reach. */
#include "document/diff.h"

#include "rewrite/lines.h"

#include <string.h>

#define MOST_CHANGES 3000 /* the memory grows with the square of this */
#define CONTEXT 3

typedef struct {
    const char *text;
    GArray *starts; /* gsize, of each line and of the end */
    int count;
} DiffSide;

/* The lines from @first up to @end of each side. */
typedef struct {
    int first[2], end[2];
} DiffHunk;

static DiffSide split(GBytes *bytes)
{
    gsize length, at = 0;
    DiffSide side = {g_bytes_get_data(bytes, &length), g_array_new(FALSE, FALSE, sizeof(gsize)), 0};
    for (; at < length; at = spu_line_end(bytes, at), side.count++)
        g_array_append_val(side.starts, at);
    g_array_append_val(side.starts, length);
    return side;
}

static gsize start_of(const DiffSide *side, int line)
{
    return g_array_index(side->starts, gsize, line);
}

static bool is_same(const DiffSide sides[2], int old, int new)
{
    gsize length = start_of(&sides[0], old + 1) - start_of(&sides[0], old);
    return length == start_of(&sides[1], new + 1) - start_of(&sides[1], new) &&
           memcmp(sides[0].text + start_of(&sides[0], old), sides[1].text + start_of(&sides[1], new), length) == 0;
}

/* The old line that @changes reach on the @diagonal, which is the old line less the new. */
static int *reach(GArray *reaches, int changes, int diagonal)
{
    return &g_array_index(reaches, int, changes *(changes + 1) / 2 + (diagonal + changes) / 2);
}

static bool comes_by_insertion(GArray *reaches, int changes, int diagonal)
{
    return diagonal == -changes || (diagonal != changes && *reach(reaches, changes - 1, diagonal - 1) <
                                                               *reach(reaches, changes - 1, diagonal + 1));
}

/* Returns the number of changes, or -1. */
static int search(const DiffSide sides[2], GArray *reaches)
{
    for (int changes = 0; changes <= MOST_CHANGES; changes++) {
        g_array_set_size(reaches, reaches->len + changes + 1);
        for (int diagonal = -changes; diagonal <= changes; diagonal += 2) {
            int old = 0;
            if (changes)
                old = comes_by_insertion(reaches, changes, diagonal) ? *reach(reaches, changes - 1, diagonal + 1)
                                                                     : *reach(reaches, changes - 1, diagonal - 1) + 1;
            while (old < sides[0].count && old - diagonal < sides[1].count && is_same(sides, old, old - diagonal))
                old++;
            *reach(reaches, changes, diagonal) = old;
            if (old == sides[0].count && old - diagonal == sides[1].count)
                return changes;
        }
    }
    return -1;
}

static DiffHunk all_but_the_ends(const DiffSide sides[2])
{
    int first = 0, last = 0, least = MIN(sides[0].count, sides[1].count);
    while (first < least && is_same(sides, first, first))
        first++;
    while (first + last < least && is_same(sides, sides[0].count - 1 - last, sides[1].count - 1 - last))
        last++;
    return (DiffHunk){{first, first}, {sides[0].count - last, sides[1].count - last}};
}

static GArray *find_hunks(const DiffSide sides[2])
{
    GArray *hunks = g_array_new(FALSE, FALSE, sizeof(DiffHunk));
    g_autoptr(GArray) reaches = g_array_new(FALSE, FALSE, sizeof(int));
    int changes = search(sides, reaches);
    if (changes < 0)
        g_array_append_vals(hunks, (DiffHunk[]){all_but_the_ends(sides)}, 1);
    for (int diagonal = sides[0].count - sides[1].count; changes > 0; changes--) {
        bool inserts = comes_by_insertion(reaches, changes, diagonal);
        diagonal += inserts ? 1 : -1;
        int old = *reach(reaches, changes - 1, diagonal);
        DiffHunk hunk = {{old, old - diagonal}, {old + !inserts, old - diagonal + inserts}};
        DiffHunk *next = hunks->len ? &g_array_index(hunks, DiffHunk, 0) : NULL;
        if (next && next->first[0] == hunk.end[0] && next->first[1] == hunk.end[1])
            memcpy(next->first, hunk.first, sizeof hunk.first);
        else
            g_array_prepend_val(hunks, hunk);
    }
    return hunks;
}

SpuEdit *spu_diff_lines(GBytes *before, GBytes *after)
{
    DiffSide sides[] = {split(before), split(after)};
    g_autoptr(GArray) hunks = find_hunks(sides);
    SpuEdit *edit = spu_edit_new();
    for (guint i = 0; i < hunks->len; i++) {
        const DiffHunk *hunk = &g_array_index(hunks, DiffHunk, i);
        gsize begin = start_of(&sides[1], hunk->first[1]), length = start_of(&sides[1], hunk->end[1]) - begin;
        spu_edit_splice(edit, start_of(&sides[0], hunk->first[0]), start_of(&sides[0], hunk->end[0]),
                        length ? sides[1].text + begin : "", (gssize)length);
    }
    g_array_unref(sides[0].starts);
    g_array_unref(sides[1].starts);
    return edit;
}

static void print_lines(GString *out, char sign, const DiffSide *side, int first, int end)
{
    for (int line = first; line < end; line++) {
        gsize start = start_of(side, line);
        g_autofree char *text = g_utf8_make_valid(side->text + start, (gssize)(start_of(side, line + 1) - start));
        g_string_append_printf(out, "%c%s\n", sign, g_strchomp(text));
    }
}

static void print_group(GString *out, const DiffSide sides[2], const DiffHunk *first, const DiffHunk *last)
{
    int lead = MIN(CONTEXT, first->first[0]), tail = MIN(CONTEXT, sides[0].count - last->end[0]);
    g_string_append(out, "@@");
    for (guint side = 0; side < 2; side++) {
        int start = first->first[side] - lead, count = last->end[side] + tail - start;
        g_string_append_printf(out, " %c%d,%d", "-+"[side], start + (count > 0), count);
    }
    g_string_append(out, " @@\n");
    print_lines(out, ' ', &sides[0], first->first[0] - lead, first->first[0]);
    for (const DiffHunk *hunk = first; hunk <= last; hunk++) {
        print_lines(out, '-', &sides[0], hunk->first[0], hunk->end[0]);
        print_lines(out, '+', &sides[1], hunk->first[1], hunk->end[1]);
        print_lines(out, ' ', &sides[0], hunk->end[0], hunk == last ? hunk->end[0] + tail : hunk[1].first[0]);
    }
}

char *spu_diff_print(GBytes *before, GBytes *after)
{
    DiffSide sides[] = {split(before), split(after)};
    g_autoptr(GArray) hunks = find_hunks(sides);
    GString *out = g_string_new(NULL);
    for (guint i = 0, first = 0; i < hunks->len; i++) {
        const DiffHunk *hunk = &g_array_index(hunks, DiffHunk, i);
        if (i + 1 < hunks->len && hunk[1].first[0] - hunk->end[0] <= 2 * CONTEXT)
            continue;
        print_group(out, sides, &g_array_index(hunks, DiffHunk, first), hunk);
        first = i + 1;
    }
    g_array_unref(sides[0].starts);
    g_array_unref(sides[1].starts);
    return g_string_free(out, FALSE);
}
