#include "app/versions/snapshot.h"

/* The assembly if it is not the text, the path, the processor, and the selection's kind, label and lines. */
#define PLACE_TYPE "(ayaysuayuu)"

static GVariant *variant_of(GBytes *bytes)
{
    return g_variant_new_from_bytes(G_VARIANT_TYPE_BYTESTRING, bytes, TRUE);
}

SpuSnapshot *spu_snapshot_new(SpuPage *page, const SpuVersion *version, GBytes *text, bool is_own)
{
    const SpuRevision *revision = version->revision;
    const SpuSelection *selection = &version->selection;
    g_autoptr(GBytes) assembly =
        g_bytes_equal(text, revision->source) ? g_bytes_new(NULL, 0) : g_bytes_ref(revision->source);
    GVariant *place = g_variant_new(
        "(@ay^aysu^ayuu)", variant_of(assembly), revision->options.path, revision->analysis->model.cpu->name,
        selection->kind, selection->label ? selection->label : "", selection->first_line, selection->last_line);
    SpuSnapshot *self = g_new(SpuSnapshot, 1);
    *self = (SpuSnapshot){page, g_bytes_ref(text), g_variant_ref_sink(place), is_own};
    return self;
}

void spu_snapshot_free(SpuSnapshot *self)
{
    g_bytes_unref(self->text);
    g_variant_unref(self->place);
    g_free(self);
}

GVariant *spu_snapshot_store(const SpuSnapshot *self, const SpuVersion *version)
{
    GVariantBuilder builder = G_VARIANT_BUILDER_INIT(G_VARIANT_TYPE_VARDICT);
    g_variant_builder_add(&builder, "{sv}", "name", g_variant_new_string(version->name));
    g_variant_builder_add(&builder, "{sv}", "text", variant_of(self->text));
    g_variant_builder_add(&builder, "{sv}", "place", self->place);
    g_variant_builder_add(&builder, "{sv}", "own", g_variant_new_boolean(self->is_own));
    g_variant_builder_add(&builder, "{sv}", "pixels", g_variant_new_double(version->selection.pixels));
    g_variant_builder_add(&builder, "{sv}", "microseconds", g_variant_new_double(version->microseconds));
    return g_variant_builder_end(&builder);
}

static SpuSelection find_selection(const SpuAnalysis *analysis, guint kind, const char *label, guint first, guint last)
{
    SpuSelection selection;
    if (kind == SPU_SELECTION_LINES && spu_selection_of_lines(analysis, first, last, &selection, NULL))
        return selection;
    if (!*label || !spu_selection_find(analysis, label, &selection, NULL))
        return spu_selection_of_file(analysis);
    /* A function may begin with a loop, which its name then finds. */
    const SpuBlock *block = kind == SPU_SELECTION_FUNCTION ? spu_flow_block_at(analysis->flow, selection.first) : NULL;
    return block ? spu_selection_of_function(analysis, &analysis->flow->functions[block->function]) : selection;
}

static SpuVersion *build(const SpuSnapshot *self, const char *name)
{
    SpuAsmOptions options = *spu_document_get_options(spu_page_get_document(self->page));
    g_autoptr(GVariant) compiled = NULL;
    const char *cpu, *label;
    guint32 kind, first, last;
    g_variant_get(self->place, "(@ay^&ay&su^&ayuu)", &compiled, &options.path, &cpu, &kind, &label, &first, &last);
    g_autoptr(GBytes) assembly =
        g_variant_get_size(compiled) ? g_variant_get_data_as_bytes(compiled) : g_bytes_ref(self->text);
    g_autoptr(GBytes) nothing = g_bytes_new_static("", 0);
    SpuModel model = {.cpu = spu_cpu_find(cpu) ? spu_cpu_find(cpu) : &spu_cpu_cell};
    g_autoptr(SpuRevision) revision = spu_revision_new(assembly, &options, &model, NULL);
    if (!revision)
        revision = spu_revision_new(nothing, &(SpuAsmOptions){.path = "-"}, &model, NULL);
    SpuSelection selection = find_selection(revision->analysis, kind, label, first, last);
    return spu_version_new(name, revision, &selection);
}

SpuSnapshot *spu_snapshot_recall(SpuPage *page, GVariant *record, SpuVersion **version)
{
    g_autoptr(GVariant) text = g_variant_lookup_value(record, "text", G_VARIANT_TYPE_BYTESTRING);
    g_autoptr(GVariant) place = g_variant_lookup_value(record, "place", G_VARIANT_TYPE(PLACE_TYPE));
    const char *name;
    gboolean is_own = FALSE;
    double pixels = 0;
    if (!text || !place || !g_variant_lookup(record, "name", "&s", &name))
        return NULL;
    g_variant_lookup(record, "own", "b", &is_own);
    SpuSnapshot *self = g_new(SpuSnapshot, 1);
    *self = (SpuSnapshot){page, g_variant_get_data_as_bytes(text), g_steal_pointer(&place), is_own};
    *version = build(self, name);
    g_variant_lookup(record, "microseconds", "d", &(*version)->microseconds);
    if (g_variant_lookup(record, "pixels", "d", &pixels) && pixels > 0)
        (*version)->selection.pixels = (*version)->figures.pixels = pixels;
    return self;
}
