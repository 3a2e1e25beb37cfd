#include "advice/review-private.h"

static const struct {
    const char *key, *title;
} kinds[SPU_N_ADVICE_KINDS] = {
    [SPU_ADVICE_UNHINTED_BRANCH] = {"unhinted-branch", N_("Branch without a hint")},
    [SPU_ADVICE_LATE_HINT] = {"late-hint", N_("Late hint")},
    [SPU_ADVICE_PIPE_IMBALANCE] = {"pipe-imbalance", N_("Unbalanced pipes")},
    [SPU_ADVICE_LOST_DUAL_ISSUE] = {"lost-dual-issue", N_("Lost dual issue")},
    [SPU_ADVICE_LATENCY_BOUND] = {"latency-bound", N_("Waiting for results")},
    [SPU_ADVICE_SCALAR_LOAD] = {"scalar-load", N_("Scalar load")},
    [SPU_ADVICE_SCALAR_STORE] = {"scalar-store", N_("Scalar store")},
    [SPU_ADVICE_BRANCH_TO_SELECT] = {"branch-to-select", N_("Branch that could be a select")},
    [SPU_ADVICE_FETCH_STARVATION] = {"fetch-starvation", N_("Starved instruction fetch")},
    [SPU_ADVICE_DOUBLE_PRECISION] = {"double-precision", N_("Double precision")},
    [SPU_ADVICE_MISALIGNED_OFFSET] = {"misaligned-offset", N_("Misaligned offset")},
    [SPU_ADVICE_LITTLE_OVERLAP] = {"little-overlap", N_("Loose schedule")},
    [SPU_ADVICE_STACK_TRAFFIC] = {"stack-traffic", N_("Variables on the stack")},
    [SPU_ADVICE_INNER_MISS] = {"inner-miss", N_("Branch miss inside the loop")},
};

const char *spu_advice_kind_key(SpuAdviceKind kind)
{
    return kinds[kind].key;
}

const char *spu_advice_kind_title(SpuAdviceKind kind)
{
    return _(kinds[kind].title);
}

static void advice_free(gpointer data)
{
    SpuAdvice *self = data;
    g_array_unref(self->addresses);
    spu_phrase_free(self->reason);
    spu_phrase_free(self->remedy);
    g_free(self);
}

SpuPhrase *spu_advice_message(const SpuAdvice *self)
{
    return spu_phrase_append(spu_phrase_copy(self->reason), spu_phrase_copy(self->remedy));
}

SpuAdvice *spu_advice_add(GPtrArray *list, const SpuProgram *program, SpuAdviceKind kind, guint32 address)
{
    SpuAdvice *self = g_new0(SpuAdvice, 1);
    self->kind = kind;
    self->address = address;
    self->line = spu_program_line(program, address);
    self->addresses = spu_addresses_new();
    spu_addresses_add(self->addresses, address);
    g_ptr_array_add(list, self);
    return self;
}

SpuAdvice *spu_review_add(SpuReview *self, SpuAdviceKind kind, guint32 address, double cycles)
{
    SpuAdvice *advice = spu_advice_add(self->advice, self->program, kind, address);
    advice->loop = self->loop;
    advice->cycles = spu_round_cycles(cycles);
    return advice;
}

SpuAdvice *spu_review_add_all(SpuReview *self, SpuAdviceKind kind, const GArray *addresses, double cycles)
{
    SpuAdvice *advice = spu_review_add(self, kind, g_array_index(addresses, guint32, 0), cycles);
    g_array_append_vals(advice->addresses, addresses->data, addresses->len);
    spu_addresses_tidy(advice->addresses);
    return advice;
}

bool spu_review_owns(const SpuReview *self, guint32 address)
{
    return self->loop->is_one_block || spu_flow_loop_at(self->revision->analysis->flow, address) == self->loop;
}

static void find_producers(SpuReview *self)
{
    gint32 writers[SPU_N_REGISTERS + 1];
    memset(writers, -1, sizeof writers);
    guint count = (guint)(self->events - self->timeline->events) + self->n_events;
    self->producers = g_new(gint32, count * SPU_MAX_READS);
    for (guint i = 0; i < count; i++) {
        const SpuInsn *insn = &self->timeline->events[i].step.insn;
        SPU_UNROLLED
        for (guint slot = 0; slot < SPU_MAX_READS; slot++)
            self->producers[i * SPU_MAX_READS + slot] = writers[insn->reads[slot]];
        writers[insn->write] = (gint32)i;
    }
}

const SpuEvent *spu_review_producer(SpuReview *self, const SpuEvent *event, guint reg)
{
    guint index = (guint)(event - self->timeline->events), slot = 0;
    while (event->step.insn.reads[slot] != reg)
        slot++;
    if (!self->producers)
        find_producers(self);
    gint32 producer = self->producers[index * SPU_MAX_READS + slot];
    return producer < 0 ? NULL : &self->timeline->events[producer];
}

static void review_loop(GPtrArray *list, SpuRevision *revision, const SpuLoop *loop)
{
    const SpuAnalysis *analysis = revision->analysis;
    g_autoptr(SpuPath) path = spu_path_new(analysis, loop);
    SpuPass pass = spu_path_pass(path);
    SpuSteady steady;
    g_autoptr(SpuTimeline) timeline = spu_steady_record(analysis->model.cpu, &pass, &steady);
    SpuReview review = {.revision = revision,
                        .program = revision->program,
                        .loop = loop,
                        .selection = spu_selection_of_loop(analysis, loop),
                        .path = path,
                        .timeline = timeline,
                        .events = timeline->events + pass.n_steps,
                        .n_events = pass.n_steps,
                        .advice = list};
    review.figures = spu_figures_complete(analysis, &review.selection, path, &steady);
    guint first = list->len;

    spu_check_hints(&review);
    spu_check_selects(&review);
    spu_check_inner_misses(&review);
    spu_check_stack(&review);
    spu_check_scalars(&review);
    spu_check_stalls(&review);
    spu_check_balance(&review);
    spu_check_pairs(&review);
    spu_check_overlap(&review);
    for (guint i = first; i < list->len; i++)
        spu_review_word_for_c(&review, list->pdata[i]);
    g_free(review.producers);
}

static bool is_hot(const SpuAdvice *advice)
{
    return advice->cycles > 0 && advice->loop->is_innermost;
}

static int compare_stakes(gconstpointer a, gconstpointer b)
{
    const SpuAdvice *left = *(SpuAdvice *const *)a, *right = *(SpuAdvice *const *)b;
    if (is_hot(left) != is_hot(right))
        return is_hot(right) - is_hot(left);
    return (left->cycles < right->cycles) - (left->cycles > right->cycles);
}

GPtrArray *spu_advice_list(SpuRevision *revision, const SpuSelection *selection)
{
    GPtrArray *list = g_ptr_array_new_with_free_func(advice_free);
    const SpuFlow *flow = revision->analysis->flow;
    SpuSelection range = selection ? *selection : spu_selection_of_file(revision->analysis);
    bool is_loop = range.loop && range.kind != SPU_SELECTION_FILE && range.kind != SPU_SELECTION_FUNCTION;
    for (const SpuLoop *loop = flow->loops; loop < flow->loops + flow->n_loops; loop++)
        if (is_loop ? loop == range.loop : loop->first >= range.first && loop->last <= range.last)
            review_loop(list, revision, loop);
    spu_check_offsets(list, revision->analysis, range.first, range.last);
    g_ptr_array_sort(list, compare_stakes);
    return list;
}

SpuPhrase *spu_advice_beyond_moves(SpuRevision *revision, const SpuSelection *selection)
{
    g_autoptr(GPtrArray) list = spu_advice_list(revision, selection);
    const SpuAdvice *best = list->len > 0 ? list->pdata[0] : NULL;
    SpuFigures figures = spu_figures_measure(revision->analysis, selection);
    SpuPhrase *next;
    if (best && best->cycles > 0)
        next = spu_phrase_new(N_("The advice names what would."));
    else if (spu_figures_cost(&figures) <= figures.bounds.best)
        next = spu_phrase_new(N_("No order of these instructions is faster; only other instructions would be."));
    else
        next = spu_phrase_new(N_("Optimize tries many moves at once, and can rename registers and overlap "
                                 "iterations."));
    return spu_phrase_append(spu_phrase_new(N_("No single move gains a cycle.")), next);
}
