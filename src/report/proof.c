#include "report/proof.h"

#include "report/json.h"

/* Takes @phrase. */
static void add_line(GString *out, SpuPhrase *phrase)
{
    g_autofree char *text = spu_phrase_word(phrase, SPU_WORDING_LOCAL);
    g_string_append_printf(out, "%s\n", text);
    spu_phrase_free(phrase);
}

static void write_inputs(const SpuProof *self, GString *out)
{
    if (!self->registers->len && !self->memory->len) {
        add_line(out, spu_phrase_new(N_("It shows when every input is zero. Give each version to run with:")));
    } else {
        add_line(out, spu_phrase_new(N_("To see it, give each version to run with:")));
    }
    if (self->entry) {
        g_autofree char *name = g_utf8_make_valid(self->entry, -1), *quoted = g_shell_quote(name);
        g_string_append_printf(out, "  --entry %s\n", strchr(name, '$') ? quoted : name);
    }
    for (guint i = 0; i < self->registers->len; i++) {
        const SpuGiven *given = &g_array_index(self->registers, SpuGiven, i);
        g_autofree char *value = spu_words_spell(&given->value);
        g_string_append_printf(out, "  --reg %u=%s\n", given->place, value);
    }
    for (guint i = 0; i < self->memory->len; i++) {
        const SpuGiven *given = &g_array_index(self->memory, SpuGiven, i);
        g_autofree char *value = spu_words_spell(&given->value);
        g_string_append_printf(out, "  --load 0x%x=hex:%s\n", given->place, value + strlen("0x"));
    }
}

void spu_proof_write_text(const SpuProof *self, GString *out)
{
    if (self->verdict == SPU_VERDICT_EQUAL) {
        add_line(out, spu_phrase_new(N_("Equal: the two versions do the same, for all inputs.")));
    } else if (self->verdict == SPU_VERDICT_UNDECIDED) {
        add_line(out, spu_phrase_append(
                          spu_phrase_new(N_("Undecided: no inputs tell the versions apart, and no proof was found:")),
                          spu_phrase_copy(self->reason)));
    } else {
        add_line(out, spu_phrase_new(N_("Different: %s"), self->differs));
        add_line(out, spu_phrase_new(N_("  old: %s"), self->value_before));
        add_line(out, spu_phrase_new(N_("  new: %s"), self->value_after));
        write_inputs(self, out);
    }
}

static void write_givens(SpuJson *json, const char *key, const GArray *givens, bool are_registers)
{
    spu_json_open_object(json, key);
    for (guint i = 0; i < givens->len; i++) {
        const SpuGiven *given = &g_array_index(givens, SpuGiven, i);
        g_autofree char *place = g_strdup_printf(are_registers ? "%u" : "0x%x", given->place),
                        *value = spu_words_spell(&given->value);
        spu_json_string(json, place, value);
    }
    spu_json_close_object(json);
}

void spu_proof_write_json(const SpuProof *self, GString *out)
{
    SpuJson *json = spu_json_begin(out);
    spu_json_string(json, "result", spu_verdict_key(self->verdict));
    if (self->verdict == SPU_VERDICT_UNDECIDED)
        spu_json_phrase(json, "reason", self->reason);
    if (self->verdict == SPU_VERDICT_DIFFERENT) {
        spu_json_string(json, "entry", self->entry);
        spu_json_string(json, "differs", self->differs);
        spu_json_string(json, "old", self->value_before);
        spu_json_string(json, "new", self->value_after);
        spu_json_open_object(json, "counterexample");
        write_givens(json, "registers", self->registers, true);
        write_givens(json, "memory", self->memory, false);
        spu_json_close_object(json);
    }
    spu_json_finish(json);
}
