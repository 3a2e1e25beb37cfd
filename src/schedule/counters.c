/* Three ways to walk two buffers, here with two trips in a pass:
 *
 *     as written              pointers                a shared index
 *     lqx  x,src,i            lqd  x,0(p)             lqx  x,src_0,index
 *     ai   i,i,16             lqd  y,16(p)            lqx  y,src_16,index
 *     lqx  y,src,i            ai   p,p,32             ai   index,index,32
 *     ai   i,i,16             ai   q,q,32
 *     clgt t,n,i              ai   index,index,32
 *
 * A counter of the original that the kernel does without is made again after it, from one that it has. */
#include "schedule/counters.h"

#include "semantics/facts.h"

#define MOST_TERMS (SPU_SUM_TERMS / 2) /* so that the difference of two sums is one */
#define LONGEST_STEP (1 << 20)

static bool find_addend(const SpuRoutine *routine, const SpuNode *node, SpuRef *source, gint32 *addend)
{
    SpuInsn insn = spu_node_insn(node);
    *source = node->args[0];
    *addend = node->op == SPU_OP_AI ? node->immediate : 0;
    if (node->op == SPU_OP_AI || spu_copy_source(&insn) != SPU_NO_REGISTER)
        return true;
    for (guint side = 0; node->op == SPU_OP_A && side < 2; side++) {
        const SpuNode *constant = spu_routine_at(routine, node->args[side]);
        SpuWords splat = spu_words_splat(constant->value.words[0]);
        *source = node->args[!side];
        *addend = (gint32)splat.words[0];
        if (constant->is_known && spu_words_equal(&constant->value, &splat))
            return true;
    }
    return false;
}

void spu_body_find_sums(SpuBody *self)
{
    const SpuRoutine *routine = self->routine;
    bool folds = routine->is_loop && self->approach.level != SPU_LEVEL_REORDER;
    for (SpuRef ref = 0; ref < self->n_nodes; ref++) {
        const SpuNode *node = spu_routine_at(routine, ref);
        SpuRef source;
        gint32 addend;
        self->sums[ref] = (SpuCounterSum){folds && node->kind == SPU_NODE_CARRIED ? ref : SPU_NONE, 0};
        if (folds && node->kind == SPU_NODE_OPERATION && node->phase == SPU_PHASE_LOOP && !node->is_symbolic &&
            find_addend(routine, node, &source, &addend) &&
            ABS((gint64)self->sums[source].offset + addend) < LONGEST_STEP)
            self->sums[ref] = (SpuCounterSum){self->sums[source].carried, self->sums[source].offset + addend};
    }
    g_autofree bool *counts = g_new0(bool, self->n_nodes + 1);
    for (SpuRef ref = 0; ref < self->n_nodes; ref++)
        counts[ref] = self->sums[ref].carried == ref && self->sums[spu_routine_at(routine, ref)->next].carried == ref &&
                      spu_body_step_of(self, ref) != 0;
    for (SpuRef ref = 0; ref < self->n_nodes; ref++)
        if (self->sums[ref].carried != SPU_NONE && !counts[self->sums[ref].carried])
            self->sums[ref].carried = SPU_NONE;
}

/* @sum in the first pass. */
static bool find_start(const SpuRoutine *routine, const SpuSum *sum, SpuSum *start)
{
    *start = (SpuSum){.constant = sum->constant};
    for (guint i = 0; i < sum->n_terms; i++) {
        const SpuNode *node = spu_routine_at(routine, sum->terms[i].node);
        SpuSum term = spu_routine_sum(routine, node->kind == SPU_NODE_CARRIED ? node->initial : sum->terms[i].node);
        if (!spu_sum_add(start, &term, sum->terms[i].factor))
            return false;
    }
    return start->n_terms <= MOST_TERMS;
}

static bool find_stream(const SpuRoutine *routine, SpuRef access, SpuSum *start, gint32 *step)
{
    SpuSum address = spu_routine_address(routine, access);
    return spu_routine_step(routine, &address, step) && *step != 0 && ABS((gint64)*step) < LONGEST_STEP &&
           find_start(routine, &address, start);
}

static SpuCounter counter_of(const SpuBody *self, SpuRef carried)
{
    SpuRef initial = spu_routine_at(self->routine, carried)->initial;
    SpuCounter counter = {spu_body_step_of(self, carried), carried, spu_routine_sum(self->routine, initial)};
    if (counter.start.n_terms > MOST_TERMS)
        counter.start = (SpuSum){.n_terms = 1, .terms = {{initial, 1}}};
    return counter;
}

static SpuSum base_from(const SpuCounter *counter, SpuSum start)
{
    spu_sum_add(&start, &counter->start, G_MAXUINT32);
    return start;
}

/* Whether the offset of an lqd is all that lies between the two. */
static bool points_at(const SpuCounter *counter, const SpuSum *start)
{
    SpuSum base = base_from(counter, *start);
    return base.n_terms == 0 && (base.constant | (guint32)counter->step) % SPU_QUAD_BYTES == 0;
}

/* A counter of the routine with that @step, and one that points at @start if there is such. */
static SpuRef find_original(const SpuBody *self, gint32 step, const SpuSum *start)
{
    SpuRef best = SPU_NONE;
    for (SpuRef ref = 0; ref < self->n_nodes; ref++) {
        if (self->sums[ref].carried != ref || spu_body_step_of(self, ref) != step)
            continue;
        SpuCounter counter = counter_of(self, ref);
        if (best == SPU_NONE || base_from(&counter, *start).n_terms == 0)
            best = ref;
    }
    return best;
}

bool spu_body_can_fold(const SpuBody *self, SpuRef access)
{
    const SpuNode *node = spu_routine_at(self->routine, access);
    SpuSum start;
    gint32 step;
    return self->routine->is_loop && self->approach.level != SPU_LEVEL_REORDER && node->phase == SPU_PHASE_LOOP &&
           spu_node_flags(node) & (SPU_IS_LOAD | SPU_IS_STORE) && !node->is_symbolic &&
           find_stream(self->routine, access, &start, &step) &&
           (self->approach.form != SPU_FORM_IN_PLACE || find_original(self, step, &start) != SPU_NONE);
}

static gint32 add_counter(SpuBody *self, SpuCounter counter)
{
    g_array_append_val(self->counters, counter);
    return (gint32)self->counters->len - 1;
}

gint32 spu_body_keep_counter(SpuBody *self, SpuRef carried)
{
    for (gint32 i = 0; spu_body_is_counter(self, i); i++)
        if (spu_body_counter(self, i)->carried == carried)
            return i;
    return add_counter(self, counter_of(self, carried));
}

void spu_body_add_index(SpuBody *self, const bool *is_folded)
{
    const SpuRoutine *routine = self->routine;
    gint32 stride = (gint32)(routine->count.step * routine->trips), votes = 0, step;
    for (SpuRef ref = 0; ref < self->n_nodes; ref++) {
        SpuSum start;
        if (is_folded[ref] && find_stream(routine, ref, &start, &step) && ABS(step) == stride)
            votes += step > 0 ? 1 : -1;
    }
    SpuSum distance = spu_routine_sum(routine, routine->count.distance);
    if (distance.n_terms > MOST_TERMS)
        distance = (SpuSum){.n_terms = 1, .terms = {{routine->count.distance, 1}}};
    SpuCounter index = {.step = votes > 0 ? stride : -stride, .carried = SPU_NONE};
    spu_sum_add(&index.start, &distance, votes > 0 ? G_MAXUINT32 : 1);
    self->index = add_counter(self, index);
}

static gint32 choose_counter(SpuBody *self, const SpuSum *start, gint32 step)
{
    SpuRef original = find_original(self, step, start);
    if (self->approach.form == SPU_FORM_IN_PLACE)
        return spu_body_keep_counter(self, original);
    gint32 any = SPU_NONE;
    for (gint32 i = 0; spu_body_is_counter(self, i); i++) {
        if (spu_body_counter(self, i)->step != step)
            continue;
        if (i != self->index && points_at(spu_body_counter(self, i), start))
            return i;
        any = any == SPU_NONE ? i : any;
    }
    if (any != SPU_NONE && (self->approach.shares_index || step % (gint32)SPU_QUAD_BYTES != 0))
        return any;
    SpuCounter counter = original == SPU_NONE ? (SpuCounter){0} : counter_of(self, original);
    if (original != SPU_NONE && points_at(&counter, start))
        return spu_body_keep_counter(self, original);
    return add_counter(self, (SpuCounter){step, SPU_NONE, *start});
}

gint32 spu_body_choose_counter(SpuBody *self, SpuRef access, SpuSum *base)
{
    SpuSum start = {0};
    gint32 step = 0;
    find_stream(self->routine, access, &start, &step);
    gint32 counter = choose_counter(self, &start, step);
    *base = base_from(spu_body_counter(self, counter), start);
    return counter;
}

gint32 spu_body_counter_for(const SpuBody *self, SpuRef carried, gint32 *factor)
{
    gint32 step = spu_body_step_of(self, carried), best = SPU_NONE;
    for (gint32 i = 0; spu_body_is_counter(self, i); i++) {
        const SpuCounter *counter = spu_body_counter(self, i);
        gint32 ratio = step / counter->step;
        bool is_shift = step % counter->step == 0 && (ABS(ratio) & (ABS(ratio) - 1)) == 0;
        if (counter->carried == carried ||
            (is_shift && self->approach.form != SPU_FORM_IN_PLACE && (best == SPU_NONE || ABS(ratio) < ABS(*factor)))) {
            best = i;
            *factor = ratio;
        }
        if (counter->carried == carried)
            break;
    }
    return best;
}
