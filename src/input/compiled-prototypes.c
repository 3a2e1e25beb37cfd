/* The prototypes in a compiler's output. With -dA, GCC names each field of its debug information in a comment:
 *
 *     .uleb128 0x2   # (DIE (0x25) DW_TAG_subprogram)
 *     .ascii "f\0"   # DW_AT_name
 *     .long  0x7a    # DW_AT_type
 *     .byte  0       # end of children of DIE 0x25 */
#include "input/compile-private.h"

#define COMPLEX_FLOAT 0x3 /* DW_ATE_complex_float */
#define COMPLEX_INTEGER 0x80

static const struct {
    const char *tag;
    SpuDebugKind kind;
} kinds[] = {
    {"compile_unit)", SPU_DEBUG_UNIT},
    {"subprogram)", SPU_DEBUG_FUNCTION},
    {"formal_parameter)", SPU_DEBUG_PARAMETER},
    {"unspecified_parameters)", SPU_DEBUG_ELLIPSIS},
    {"typedef)", SPU_DEBUG_SYNONYM},
    {"const_type)", SPU_DEBUG_SYNONYM},
    {"volatile_type)", SPU_DEBUG_SYNONYM},
    {"restrict_type)", SPU_DEBUG_RESTRICT},
    {"pointer_type)", SPU_DEBUG_POINTER},
    {"array_type)", SPU_DEBUG_ARRAY},
    {"subrange_type)", SPU_DEBUG_RANGE},
    {"base_type)", SPU_DEBUG_SIZED},
    {"enumeration_type)", SPU_DEBUG_SIZED},
    {"structure_type)", SPU_DEBUG_SIZED},
    {"union_type)", SPU_DEBUG_SIZED},
};

static const char *after(const char *text, const char *prefix)
{
    return text && g_str_has_prefix(text, prefix) ? text + strlen(prefix) : NULL;
}

static void add_entry(GArray *entries, const char *comment)
{
    char *rest;
    SpuDebugEntry entry = {.offset = g_ascii_strtoull(comment, &rest, 0)};
    for (guint i = 0; i < G_N_ELEMENTS(kinds); i++)
        if (after(after(rest, ") DW_TAG_"), kinds[i].tag))
            entry.kind = kinds[i].kind;
    g_array_append_val(entries, entry);
}

/* The children of inner entries have their parents by now. */
static void close_entry(GArray *entries, guint64 offset)
{
    for (guint i = entries->len; i-- > 0 && g_array_index(entries, SpuDebugEntry, i).offset > offset;)
        if (!g_array_index(entries, SpuDebugEntry, i).parent)
            g_array_index(entries, SpuDebugEntry, i).parent = offset;
}

/* A short name is in the directive, and a long one in the comment. */
static const char *read_name(const char *line, GStringChunk *names)
{
    const char *open = strchr(line, '"');
    return open ? g_string_chunk_insert_len(names, open + 1, (gssize)strcspn(open + 1, "\"\\")) : NULL;
}

static void read_attribute(SpuDebugEntry *entry, const char *line, const char *attribute, GStringChunk *names)
{
    const char *directive = line + strspn(line, " \t");
    guint64 number = g_ascii_strtoull(directive + strcspn(directive, " \t"), NULL, 0);
    if ((after(attribute, "name") && !entry->name) || after(attribute, "linkage_name") ||
        after(attribute, "MIPS_linkage_name"))
        entry->name = read_name(line, names);
    else if (g_str_equal(attribute, "type"))
        entry->type = number ? number : G_MAXUINT64;
    else if (g_str_equal(attribute, "abstract_origin"))
        entry->origin = number ? number : G_MAXUINT64;
    else if (g_str_equal(attribute, "byte_size") && entry->kind != SPU_DEBUG_RANGE)
        entry->size = number;
    else if (g_str_equal(attribute, "upper_bound"))
        entry->size = number + 1;
    else if (g_str_equal(attribute, "encoding"))
        entry->is_complex = number == COMPLEX_FLOAT || number >= COMPLEX_INTEGER;
    entry->is_prototyped |= g_str_equal(attribute, "prototyped");
    entry->is_declaration |= g_str_equal(attribute, "declaration");
}

static void read_line(GArray *entries, const char *line, GStringChunk *names)
{
    const char *comment = after(strstr(line, "\t# "), "\t# "), *rest;
    if ((rest = after(comment, "(DIE (")))
        add_entry(entries, rest);
    else if ((rest = after(comment, "end of children of DIE ")))
        close_entry(entries, g_ascii_strtoull(rest, NULL, 0));
    else if ((rest = after(comment, "DW_AT_")) && entries->len)
        read_attribute(&g_array_index(entries, SpuDebugEntry, entries->len - 1), line, rest, names);
}

GHashTable *spu_compiled_prototypes(const GPtrArray *debug_lines, GStringChunk *names)
{
    g_autoptr(GArray) entries = g_array_new(FALSE, FALSE, sizeof(SpuDebugEntry));
    for (guint i = 0; i < debug_lines->len; i++)
        read_line(entries, debug_lines->pdata[i], names);
    GHashTable *prototypes = g_hash_table_new_full(g_str_hash, g_str_equal, NULL, g_free);
    for (guint i = 0; i < entries->len; i++) {
        const SpuDebugEntry *entry = &g_array_index(entries, SpuDebugEntry, i);
        SpuPrototype prototype;
        if (entry->kind == SPU_DEBUG_FUNCTION && spu_prototype_read(entries, entry, &prototype))
            g_hash_table_insert(prototypes, (gpointer)prototype.name, g_memdup2(&prototype, sizeof prototype));
    }
    return prototypes;
}
