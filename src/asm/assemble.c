#include "asm/assemble.h"

#include "asm/c-text.h"
#include "asm/conditional.h"
#include "asm/cpp.h"
#include "asm/defsym.h"
#include "asm/diagnostics.h"
#include "asm/dialect.h"
#include "asm/fixup.h"
#include "asm/frames.h"
#include "asm/macro.h"
#include "asm/parser.h"
#include "asm/preprocess.h"
#include "asm/sections.h"
#include "asm/symbols.h"
#include "program/compiled.h"

/* Growing the list step by step would copy it, and touch twice the memory. */
static void reserve_statements(SpuObject *object, gsize source_length)
{
    const gsize short_line_bytes = 12;
    spu_object_reserve_statements(object, MIN(source_length / short_line_bytes, SPU_LOCAL_STORE_SIZE));
}

static Assembler *assembler_new(Assembly *assembly)
{
    Assembler *self = g_new0(Assembler, 1);
    self->assembly = assembly;
    self->object = spu_object_new(asm_sources_file(assembly->sources, 0)->path);
    reserve_statements(self->object, asm_sources_file(assembly->sources, 0)->length);
    self->messages = spu_messages_new();
    self->reported = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    self->statement = SPU_NONE;
    self->word = g_string_new(NULL);
    self->symbols = asm_symbols_new();
    self->macros = asm_macros_new();
    self->compiled_files = g_hash_table_new(NULL, NULL);
    self->named_texts = g_hash_table_new(NULL, NULL);
    asm_values_init(self);
    asm_fixups_init(self);
    asm_conditions_init(self);
    asm_frames_init(self);
    asm_sections_init(self);
    return self;
}

static void assembler_free(Assembler *self)
{
    spu_object_unref(self->object);
    spu_messages_free(self->messages);
    g_hash_table_unref(self->reported);
    g_string_free(self->word, TRUE);
    asm_symbols_free(self->symbols);
    asm_macros_free(self->macros);
    g_hash_table_unref(self->compiled_files);
    g_hash_table_unref(self->named_texts);
    g_array_unref(self->formulas);
    g_array_unref(self->guesses);
    g_array_unref(self->fixups);
    g_array_unref(self->conditions);
    asm_frames_free(self->frames);
    asm_sections_free(self->sections);
    g_free(self);
}

G_DEFINE_AUTOPTR_CLEANUP_FUNC(Assembler, assembler_free)

/* Returns false if another pass is needed. */
static bool run_pass(Assembler *self, bool is_last)
{
    if (self->assembly->preprocessed) {
        asm_push_expansion(self, (AsmExpansion){.body = self->assembly->preprocessed, .passes = 1});
    } else {
        asm_apply_definitions(self);
        asm_push_file(self, 0);
    }
    asm_run(self);
    asm_define_section_symbols(self);
    asm_resolve_formulas(self);
    if (self->abandoned)
        return true;
    Spot wrong = asm_statement_spot(self);
    bool settled = asm_guesses_hold(self, &wrong);
    settled &= asm_bases_hold(self);
    if (!settled && is_last)
        asm_abandon(self, wrong, N_("this size depends on itself, and has not settled within the limit of %u passes"),
                    SPU_MAX_PASSES);
    return settled || self->abandoned;
}

static void measure_calls(const Assembler *self)
{
    for (gint32 i = 0; i < (gint32)self->object->n_statements; i++) {
        const SpuStatement *statement = asm_statement(self, i);
        if (statement->kind == SPU_STATEMENT_CALL || statement->size == 0)
            continue;
        for (gint32 call = statement->parent; call != SPU_NONE; call = asm_statement(self, call)->parent)
            if (asm_statement(self, call)->section == statement->section)
                asm_statement(self, call)->size += statement->size;
    }
}

static void name_text(gpointer statement, gpointer text, gpointer self)
{
    asm_statement(self, GPOINTER_TO_INT(statement))->text = asm_keep_text(self, text);
}

static void finish_object(Assembler *self)
{
    const AsmSources *sources = self->assembly->sources;
    if (sources->options->base)
        self->object->base = sources->options->base;
    asm_join_subsections(self);
    asm_apply_fixups(self);
    asm_export_symbols(self);
    spu_object_reserve_statements(self->object, 0);
    measure_calls(self);
    g_hash_table_foreach(self->named_texts, name_text, self);
    for (guint i = 1; i < sources->files->len; i++)
        g_ptr_array_add(self->object->files,
                        g_string_chunk_insert(self->object->strings, asm_sources_file(sources, i)->path));
}

static SpuObject *run_passes(Assembly *assembly, SpuMessages *messages)
{
    for (guint pass = 1;; pass++) {
        g_autoptr(Assembler) self = assembler_new(assembly);
        if (!run_pass(self, pass == SPU_MAX_PASSES))
            continue;
        if (!self->abandoned)
            finish_object(self);
        if (self->messages->n_errors && !asm_check_not_c(assembly->sources, messages))
            return NULL;
        asm_sort_messages(self);
        const SourceFile *file = asm_sources_file(assembly->sources, 0);
        if (spu_path_is_c(file->path))
            asm_place_messages_in_c(self->messages, file->path, file->text, file->length);
        spu_messages_extend(messages, self->messages);
        return self->messages->n_errors ? NULL : spu_object_ref(self->object);
    }
}

SpuObject *spu_assemble(GBytes *source, const SpuAsmOptions *options, SpuMessages *messages)
{
    g_autoptr(AsmSources) sources = asm_sources_new(source, options);
    g_autoptr(GArray) guesses = g_array_new(FALSE, TRUE, sizeof(gint64));
    g_autoptr(GArray) bases = g_array_new(FALSE, TRUE, sizeof(guint32));
    g_autoptr(GHashTable) directives = asm_directives_new();
    Assembly assembly = {.sources = sources, .guesses = guesses, .bases = bases, .directives = directives};
    g_autoptr(Preprocessed) preprocessed = NULL;
    if (asm_cpp_is_wanted(sources)) {
        preprocessed = asm_preprocess(sources, messages);
        if (!preprocessed)
            return NULL;
        assembly.preprocessed = preprocessed->clauses;
    } else if (!asm_check_definitions(sources, messages)) {
        return NULL;
    }
    return run_passes(&assembly, messages);
}
