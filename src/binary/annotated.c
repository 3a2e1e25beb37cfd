#include "binary/annotated.h"

#include "binary/listing-lines.h"

#define CHART_CHARACTERS "-0123456789 "
#define COUNT_DIGITS 6 /* of spu_timing's -running-count */
#define SHORTEST_CHART 20

/* A line of a listing of GNU as: "  12 001c 217FFD88 \tbrnz $8,loop". */
typedef struct {
    guint number;
    guint32 address;    /* SPU_NO_ADDRESS if it made no bytes */
    const char *source; /* NULL on a line that only goes on with the bytes */
} Listed;

static bool parse_listed(const char *at, Listed *listed)
{
    at += strspn(at, " ");
    gsize digits = strspn(at, G_CSET_DIGITS);
    *listed = (Listed){(guint)g_ascii_strtoull(at, NULL, 10), SPU_NO_ADDRESS, NULL};
    if (!digits || (at[digits] && at[digits] != ' '))
        return false;
    at += digits;
    gsize address = *at ? strspn(at + 1, "0123456789abcdef?") : 0;
    if (address >= 4 && at[address + 1] == ' ') {
        listed->address = (guint32)g_ascii_strtoull(at + 1, NULL, 16);
        at += address + 2;
        at += strspn(at, "0123456789ABCDEF");
    } else if (strspn(at, " ") == strlen(" 0000 ")) {
        return true;
    }
    /* A tab ends the margin, unless a browser has made spaces of it. */
    at += strspn(at, " ");
    listed->source = at + (*at == '\t');
    return true;
}

static bool is_symbol_table(const char *text)
{
    return g_str_has_prefix(text, "DEFINED SYMBOLS") || g_str_has_prefix(text, "NO DEFINED SYMBOLS");
}

/* An excerpt has no heading. */
static bool is_assembler_listing(GBytes *text)
{
    SpuListingLines lines;
    guint n_filled = 0, n_numbered = 0, n_with_bytes = 0;
    for (spu_listing_lines_init(&lines, text);
         lines.number < SPU_TELLING_LINES && spu_listing_lines_next_text(&lines) && !is_symbol_table(lines.text);) {
        Listed listed;
        const char *heading = strstr(lines.text, "GAS LISTING ");
        if (heading && strstr(heading, "page ") && !strpbrk(lines.text, "#*"))
            return true;
        bool is_listed = parse_listed(lines.text, &listed);
        n_filled += lines.text[strspn(lines.text, " \t\f")] != '\0';
        n_numbered += is_listed;
        /* The line's number, an address of 4 or 5 digits, and a word in one group. */
        n_with_bytes += !n_with_bytes && is_listed && listed.address != SPU_NO_ADDRESS &&
                        g_regex_match_simple("^ *\\d+ [0-9a-f]{4,5} [0-9A-F]{8} \\s", lines.text, G_REGEX_RAW, 0);
    }
    return n_with_bytes > 0 && n_numbered > n_filled / 2;
}

/* Expansions and included files are listed with their text, so only one of a call and what it makes may stay. */
static void unwrap_assembler_listing(SpuListingLines *lines, GString *out)
{
    Listed listed;
    gssize include = -1; /* where the line before starts in @out, if it is an .include */
    bool is_placed = false;
    while (spu_listing_lines_next_text(lines) && !is_symbol_table(lines->text)) {
        if (!parse_listed(lines->text, &listed) || !listed.source)
            continue;
        if (include >= 0 && listed.number == 1)
            g_string_insert(out, include, "# ");
        /* What pairs depends on the address at which an excerpt starts. */
        if (!is_placed && listed.address != SPU_NO_ADDRESS && listed.address) {
            g_autofree char *origin = g_strdup_printf("\t.org\t0x%x\n", listed.address);
            g_string_prepend(out, origin);
        }
        is_placed |= listed.address != SPU_NO_ADDRESS;
        if (*listed.source == '>')
            continue;
        include = g_str_has_prefix(listed.source + strspn(listed.source, " \t"), ".include") ? (gssize)out->len : -1;
        g_string_append_printf(out, "%s\n", listed.source);
    }
}

static const char *skip_count(const char *text)
{
    return strspn(text, G_CSET_DIGITS) == COUNT_DIGITS && text[COUNT_DIGITS] == ' ' ? text + COUNT_DIGITS + 1 : text;
}

/* What follows a pipe, a pair's mark and a chart; NULL if the line does not start with those. */
static const char *skip_chart(const char *text)
{
    if ((text[0] != '0' && text[0] != '1') || !text[1] || !strchr("Dd ", text[1]) || text[2] != ' ')
        return NULL;
    const char *end = text + 2 + strspn(text + 2, CHART_CHARACTERS);
    /* The label "2:" is no part of the chart. */
    for (bool is_label = *end == ':'; is_label && g_ascii_isdigit(end[-1]);)
        end--;
    return end - text >= SHORTEST_CHART && *end && strcspn(text + 2, G_CSET_DIGITS) < (gsize)(end - text - 2) ? end
                                                                                                              : NULL;
}

static bool is_timing_listing(GBytes *text)
{
    SpuListingLines lines;
    guint n_charted = 0, n_at_margin = 0;
    for (spu_listing_lines_init(&lines, text);
         lines.number < SPU_TELLING_LINES && spu_listing_lines_next_text(&lines);) {
        const char *line = skip_count(lines.text);
        bool is_charted = skip_chart(line);
        n_charted += is_charted;
        n_at_margin += !is_charted && *line && strspn(line, " ") < SHORTEST_CHART;
    }
    return n_charted > n_at_margin;
}

/* spuvis's own listing follows a macro call with what it makes, each after a plus. */
static void unwrap_timing_listing(SpuListingLines *lines, GString *out)
{
    while (spu_listing_lines_next_text(lines)) {
        const char *line = skip_count(lines->text), *source = skip_chart(line);
        source = source ? source : line + strspn(line, " ");
        if (!g_str_has_prefix(source, "\t+ "))
            g_string_append_printf(out, "%s\n", source);
    }
}

GBytes *spu_annotated_to_source(GBytes *text)
{
    bool is_timed = is_timing_listing(text);
    if (!is_timed && !is_assembler_listing(text))
        return NULL;
    SpuListingLines lines;
    GString *out = g_string_new(NULL);
    spu_listing_lines_init(&lines, text);
    (is_timed ? unwrap_timing_listing : unwrap_assembler_listing)(&lines, out);
    return g_string_free_to_bytes(out);
}
