#include "report/findings.h"

#include "advice/explain.h"
#include "program/spelling.h"
#include "report/figures.h"

static void add_cause(SpuJson *json, const SpuProgram *program, const SpuEvent *event)
{
    if (spu_issue_stall(&event->issue) == 0) {
        spu_json_null(json, "cause");
        return;
    }
    spu_json_open_object(json, "cause");
    spu_json_string(json, "kind", spu_cycle_kind_key(event->issue.cause));
    if (event->issue.cause == SPU_CYCLE_DEPENDENCY)
        spu_json_integer(json, "register", event->issue.reg);
    else
        spu_json_null(json, "register");
    spu_json_integer(json, "line", spu_program_line(program, event->blame_origin));
    spu_json_close_object(json);
}

static void add_place(SpuJson *json, const char *key, const char *file, guint line)
{
    spu_json_open_object(json, key);
    spu_json_string(json, "file", file);
    spu_json_integer(json, "line", line);
    spu_json_close_object(json);
}

static void add_origins(SpuJson *json, const SpuProgram *program, guint32 address)
{
    const SpuStatement *statement = spu_program_statement(program, address);
    const SpuCompiledLine *compiled = spu_program_compiled_line(program, address);
    if (statement && statement->parent != SPU_NONE)
        add_place(json, "defined_at", program->files->pdata[statement->file], statement->line);
    if (compiled && compiled->file && compiled->line)
        add_place(json, "compiled_from", compiled->file, compiled->line);
}

static void add_instruction(SpuJson *json, const SpuProgram *program, const SpuEvent *event)
{
    const SpuStep *step = &event->step;
    g_autofree char *text = spu_spell_instruction(program, step->address);
    spu_json_open_object(json, NULL);
    spu_json_integer(json, "address", step->address);
    spu_json_integer(json, "line", spu_program_line(program, step->address));
    spu_json_string(json, "mnemonic", spu_ops[step->insn.op].mnemonic);
    spu_json_string(json, "text", text);
    spu_json_integer(json, "pipe", spu_insn_pipe(&step->insn));
    spu_json_integer(json, "issue", event->issue.cycle);
    spu_json_integer(json, "latency", event->latency);
    spu_json_boolean(json, "dual", event->dual);
    spu_json_integer(json, "stall", spu_issue_stall(&event->issue));
    add_cause(json, program, event);
    add_origins(json, program, step->address);
    spu_json_close_object(json);
}

static void add_instructions(SpuJson *json, SpuSink *sink, const SpuAnalysis *analysis)
{
    spu_json_open_array(json, "instructions");
    for (guint i = 0; i < analysis->straight->n_events; i++) {
        add_instruction(json, analysis->program, &analysis->straight->events[i]);
        spu_sink_drain(sink);
    }
    spu_json_close_array(json);
}

static void add_entry(SpuJson *json, const char *key, const SpuAnalysis *analysis, const SpuMeasured *entry)
{
    g_autoptr(SpuPhrase) path = entry->figures.is_loop ? spu_explain_path(analysis, &entry->selection) : NULL;
    spu_json_open_object(json, key);
    spu_json_figures(json, &entry->selection, &entry->figures);
    spu_json_phrase(json, "path", path);
    spu_json_close_object(json);
}

static void add_advice(SpuJson *json, SpuSink *sink, const SpuFindings *findings)
{
    const GPtrArray *list = findings->advice;
    spu_json_open_array(json, "advice");
    for (guint i = 0; i < list->len; i++) {
        const SpuAdvice *advice = list->pdata[i];
        g_autoptr(SpuPhrase) message = spu_advice_message(advice);
        spu_json_open_object(json, NULL);
        spu_json_string(json, "kind", spu_advice_kind_key(advice->kind));
        spu_json_integer(json, "line", advice->line);
        if (advice->c_line)
            spu_json_integer(json, "c_line", advice->c_line);
        spu_json_string(json, "loop", advice->loop ? advice->loop->label : NULL);
        spu_json_number(json, "cycles", advice->cycles);
        spu_json_phrase(json, "message", message);
        spu_json_close_object(json);
        spu_sink_drain(sink);
    }
    spu_json_close_array(json);
}

void spu_findings_json(const SpuFindings *self, SpuSink *sink)
{
    SpuJson *json = spu_json_begin(sink->out);
    spu_json_string(json, "cpu", self->analysis->model.cpu->name);
    if (!self->report->summary)
        add_instructions(json, sink, self->analysis);
    spu_json_open_array(json, "loops");
    for (guint i = 0; i < self->loops->len; i++) {
        add_entry(json, NULL, self->analysis, spu_findings_loop(self, i));
        spu_sink_drain(sink);
    }
    spu_json_close_array(json);
    add_entry(json, "selection", self->analysis, &self->drawn);
    add_advice(json, sink, self);
    spu_json_finish(json);
}
