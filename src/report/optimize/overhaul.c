#include "report/optimize/overhaul.h"

#include "present/table.h"
#include "present/text.h"
#include "report/json.h"

static const SpuFunctionRow *row_at(const SpuOverhaul *self, guint index)
{
    return &g_array_index(self->rows, SpuFunctionRow, index);
}

SpuPhrase *spu_overhaul_headline(const SpuOverhaul *self)
{
    guint count = 0;
    for (guint i = 0; i < self->rows->len; i++)
        count += row_at(self, i)->measure != SPU_MEASURE_NONE;
    if (count == 0)
        return spu_phrase_new(N_("Nothing faster was found."));
    return spu_phrase_new_plural(count, "%u of %u functions is faster, and the code goes from %u to %u bytes.",
                                 "%u of %u functions are faster, and the code goes from %u to %u bytes.", count,
                                 self->rows->len, spu_program_code_bytes(self->before->program),
                                 spu_program_code_bytes(self->after->program));
}

char *spu_function_row_remark(const SpuFunctionRow *self, SpuWording wording)
{
    g_autoptr(GPtrArray) parts = g_ptr_array_new_with_free_func(g_free);
    for (guint i = 0; i <= self->tricks->len; i++) {
        const SpuPhrase *phrase = i < self->tricks->len ? self->tricks->pdata[i] : self->reason;
        g_autofree char *part = phrase ? spu_phrase_word(phrase, wording) : NULL;
        if (part && !g_ptr_array_find_with_equal_func(parts, part, g_str_equal, NULL))
            g_ptr_array_add(parts, g_steal_pointer(&part));
    }
    g_ptr_array_add(parts, NULL);
    return g_strjoinv(" ", (char **)parts->pdata);
}

const char *spu_row_measure_title(SpuRowMeasure measure)
{
    switch (measure) {
    case SPU_MEASURE_ITERATION:
        return _("an iteration");
    case SPU_MEASURE_CALL:
        return _("a call");
    case SPU_MEASURE_BLOCKS:
        return _("changed blocks");
    default:
        return "";
    }
}

void spu_overhaul_print(const SpuOverhaul *self, GString *out)
{
    g_autoptr(SpuPhrase) headline = spu_overhaul_headline(self);
    g_autofree char *text = spu_phrase_word(headline, SPU_WORDING_LOCAL);
    g_autoptr(SpuTable) table = spu_table_new();
    spu_table_add_column(table, _("Function"), false);
    spu_table_add_column(table, _("Before"), true);
    spu_table_add_column(table, _("After"), true);
    spu_table_add_column(table, _("Cycles of"), false);
    spu_table_add_column(table, _("Bytes"), true);
    spu_table_add_column(table, _("How, or why not"), false);
    for (guint i = 0; i < self->rows->len; i++) {
        const SpuFunctionRow *row = row_at(self, i);
        bool has_changed = row->measure != SPU_MEASURE_NONE;
        g_autofree char *growth = g_strdup_printf("%+d", row->growth),
                        *remark = spu_function_row_remark(row, SPU_WORDING_LOCAL);
        spu_table_add_text(table, row->name);
        spu_table_add_text(table, has_changed ? spu_number(row->before).text : "");
        spu_table_add_text(table, has_changed ? spu_number(row->after).text : "");
        spu_table_add_text(table, spu_row_measure_title(row->measure));
        spu_table_add_text(table, has_changed ? growth : "");
        spu_table_add_text(table, remark);
    }
    g_string_append_printf(out, "%s\n\n", text);
    spu_table_print(table, out);
    g_string_append_printf(out, "\n%s\n",
                           self->change ? _("Proved to do what the original does, for all inputs.")
                                        : _("The source is unchanged."));
}

static void write_row(SpuJson *json, const SpuFunctionRow *row)
{
    static const char *const measures[] = {[SPU_MEASURE_NONE] = NULL,
                                           [SPU_MEASURE_BLOCKS] = "blocks",
                                           [SPU_MEASURE_CALL] = "call",
                                           [SPU_MEASURE_ITERATION] = "iteration"};
    spu_json_open_object(json, NULL);
    spu_json_string(json, "name", row->name);
    spu_json_string(json, "measure", measures[row->measure]);
    if (row->measure == SPU_MEASURE_NONE) {
        spu_json_null(json, "before");
        spu_json_null(json, "after");
    } else {
        spu_json_number(json, "before", row->before);
        spu_json_number(json, "after", row->after);
    }
    spu_json_integer(json, "bytes", row->growth);
    spu_json_open_array(json, "rewrites");
    for (guint i = 0; i < row->tricks->len; i++)
        spu_json_phrase(json, NULL, row->tricks->pdata[i]);
    spu_json_close_array(json);
    if (row->reason)
        spu_json_phrase(json, "reason", row->reason);
    else
        spu_json_null(json, "reason");
    spu_json_close_object(json);
}

void spu_overhaul_json(const SpuOverhaul *self, GString *out)
{
    SpuJson *json = spu_json_begin(out);
    spu_json_boolean(json, "verified", true);
    spu_json_open_object(json, "code_bytes");
    spu_json_integer(json, "before", spu_program_code_bytes(self->before->program));
    spu_json_integer(json, "after", spu_program_code_bytes(self->after->program));
    spu_json_integer(json, "budget", self->budget);
    spu_json_close_object(json);
    spu_json_open_array(json, "functions");
    for (guint i = 0; i < self->rows->len; i++)
        write_row(json, row_at(self, i));
    spu_json_close_array(json);
    spu_json_finish(json);
}
