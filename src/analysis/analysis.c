#include "analysis/analysis-private.h"
#include "base/search.h"
#include "program/compiled.h"

SpuStep spu_analysis_step(const SpuAnalysis *self, guint32 address)
{
    const SpuWord *word = spu_program_word(self->program, address);
    if (!(word->insn.flags & SPU_IS_HINT))
        return (SpuStep){word->insn, address, SPU_NO_ADDRESS, SPU_NO_ADDRESS, address};
    SpuStep step = spu_step_make(&word->insn, address);
    if (word->unknown_hinted)
        step.hint_branch = SPU_NO_ADDRESS;
    if (word->unknown_operand)
        step.hint_target = SPU_NO_ADDRESS;
    return step;
}

static void record_straight(SpuAnalysis *self, SpuMessages *messages)
{
    const SpuCpu *cpu = self->model.cpu;
    SpuEngine engine;
    spu_engine_init_straight(&engine, cpu);
    self->straight = spu_timeline_new(cpu, self->program->n_words);
    for (guint32 at = 0; at < 4 * self->program->n_words; at += 4) {
        if (!spu_program_is_code(self->program, at))
            continue;
        SpuStep step = spu_analysis_step(self, at);
        spu_timeline_step(self->straight, &engine, &step, at + 4);
        if (!spu_cpu_has(cpu, &step.insn)) {
            SpuPosition position = spu_program_written_position(self->program, at);
            spu_warning(messages, "missing-instruction", &position,
                        N_("the %s processor has no %s; choose edp, or compare in another way"), cpu->name,
                        spu_ops[step.insn.op].mnemonic);
        }
    }
}

SpuAnalysis *spu_analysis_new(SpuProgram *program, const SpuModel *model, SpuMessages *messages)
{
    SpuFlow *flow = spu_flow_new(program, messages);
    if (!flow)
        return NULL;
    SpuAnalysis *self = g_atomic_rc_box_new0(SpuAnalysis);
    self->program = spu_program_ref(program);
    self->flow = flow;
    if (model)
        self->model = *model;
    if (!self->model.cpu)
        self->model.cpu = &spu_cpu_cell;
    self->model.taken_lines = g_memdup2(self->model.taken_lines, self->model.n_taken_lines * sizeof(guint));
    self->cache = g_new0(struct SpuAnalysisCache, 1);
    self->cache->taken = g_hash_table_new(NULL, NULL);
    for (guint i = 0; i < self->model.n_taken_lines; i++)
        g_hash_table_add(self->cache->taken, GUINT_TO_POINTER(self->model.taken_lines[i]));
    self->cache->figures = g_new0(gpointer, flow->n_loops);
    record_straight(self, messages);
    return self;
}

SpuAnalysis *spu_analysis_ref(SpuAnalysis *self)
{
    return g_atomic_rc_box_acquire(self);
}

static void analysis_clear(gpointer data)
{
    SpuAnalysis *self = data;
    spu_liveness_free(self->cache->liveness);
    spu_notes_free(self->cache->notes);
    g_free(self->cache->pins);
    g_free(self->cache->room);
    g_free(self->cache->waiting);
    for (guint i = 0; i < self->flow->n_loops; i++)
        g_free(self->cache->figures[i]);
    g_free(self->cache->figures);
    g_hash_table_unref(self->cache->taken);
    g_free(self->cache);
    spu_timeline_unref(self->straight);
    spu_flow_free(self->flow);
    g_free((gpointer)self->model.taken_lines);
    spu_program_unref(self->program);
}

void spu_analysis_unref(SpuAnalysis *self)
{
    g_atomic_rc_box_release_full(self, analysis_clear);
}

guint spu_analysis_event_at(const SpuAnalysis *self, guint32 address)
{
    guint index;
    SPU_LOWER_BOUND(index, self->straight->n_events, self->straight->events[index].step.address < address);
    return index;
}

bool spu_analysis_is_taken(const SpuAnalysis *self, guint32 address)
{
    return self->model.n_taken_lines &&
           g_hash_table_contains(self->cache->taken, GUINT_TO_POINTER(spu_program_line(self->program, address)));
}
