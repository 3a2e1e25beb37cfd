#include "schedule/passes.h"

#include "schedule/graph.h"
#include "transform/flow/flow.h"
#include "transform/values/values.h"
#include "transform/vector/vector.h"

#define MOST_REWRITTEN 600  /* nodes */
#define LIKELY_UNROLL 4     /* among which counters and the branch will be shared */
#define OPERATION_COST 0.01 /* of a cycle, so that of two versions that are as fast the shorter wins */
#define LEAST_EFFORT 0.1
#define MOST_EFFORT 20.0

typedef struct {
    const char *name;
    SpuTransform run;
    bool runs_again; /* once the loop is unrolled */
} Pass;

static bool find_count(SpuRoutine *routine, G_GNUC_UNUSED const SpuTransformContext *context)
{
    return routine->count.distance == SPU_NONE && spu_routine_find_count(routine);
}

/* Code that keeps its counter in memory has a count only once that is in a register. */
static const Pass passes[] = {
    {"vectorize", spu_vectorize, false},
    {"reuse memory", spu_reuse_memory, true},
    {"count", find_count, false},
    {"vectorize", spu_vectorize, false},
    {"align records", spu_align_records, false},
    {"shorten lanes", spu_shorten_lanes, false},
    {"rewrite values", spu_rewrite_values, true},
    {"reuse values", spu_reuse_values, true},
    {"multiply", spu_multiply_values, false},
};

static void trace(const SpuOptimizeOptions *options, const char *name, const char *remark, const SpuRoutine *routine)
{
    if (!options->trace)
        return;
    g_string_append_printf(options->trace, "line %u, %s%s\n",
                           spu_program_line(routine->analysis->program, routine->head), name, remark);
    spu_routine_print(routine, options->trace);
}

static double cost_of(const SpuRoutine *routine)
{
    SpuApproach approach = {SPU_LEVEL_REWRITE, spu_fast_form(routine), .shares_index = true, .tests_overlap = true};
    g_autoptr(SpuGraph) graph = spu_graph_new(spu_body_new(routine, approach, routine->last));
    return (spu_graph_shared_bound(graph, LIKELY_UNROLL) + OPERATION_COST * spu_body_size(graph->body)) /
           routine->trips;
}

/* Among the tricks from @first on, by the gains that their pass has estimated. Without any, the first has it all. */
static void share_gain(GArray *tricks, guint first, double gain)
{
    double estimate = 0;
    for (guint i = first; i < tricks->len; i++)
        estimate += g_array_index(tricks, SpuTrick, i).gain;
    for (guint i = first; i < tricks->len; i++) {
        SpuTrick *trick = &g_array_index(tricks, SpuTrick, i);
        trick->gain = gain * (estimate > 0 ? trick->gain / estimate : i == first);
    }
}

/* NULL unless the pass gains. *@cost is that of @routine, and becomes that of the result. */
static SpuRoutine *run_pass(const Pass *pass, const SpuRoutine *routine, double *cost,
                            const SpuOptimizeOptions *options, const SpuJob *job)
{
    double effort = CLAMP(options->seconds / SPU_DEFAULT_SEARCH_SECONDS, LEAST_EFFORT, MOST_EFFORT);
    g_autoptr(SpuRoutine) result = spu_routine_copy(routine);
    if (spu_routine_size(routine) > MOST_REWRITTEN || spu_job_is_cancelled(job) ||
        !pass->run(result, &(SpuTransformContext){job, effort, cost_of}))
        return NULL;
    spu_routine_tidy(result);
    double after = cost_of(result);
    bool gains = after < *cost || pass->run == find_count;
    g_autofree char *remark =
        g_strdup_printf(": %.2f to %.2f cycles%s", *cost, after, gains ? "" : ", so it is dropped");
    trace(options, pass->name, remark, result);
    if (!gains)
        return NULL;
    share_gain(result->tricks, routine->tricks->len, *cost - after);
    *cost = after;
    return g_steal_pointer(&result);
}

/* Its branches only close it or leave it, though it may be entered, and tested, anywhere. */
static bool has_one_path(const SpuAnalysis *analysis, const SpuLoop *loop)
{
    const SpuFlow *flow = analysis->flow;
    for (const SpuBlock *block = NULL; (block = spu_flow_loop_next_block(flow, loop, block));) {
        guint n_inside = 0;
        for (guint i = 0; i < block->n_successors; i++)
            n_inside += spu_flow_loop_has_block(flow, loop, spu_flow_successor(flow, block, i));
        if (n_inside > 1 || spu_is_call(analysis->program, block->last))
            return false;
    }
    return true;
}

SpuRoutine *spu_passes_lift(const SpuAnalysis *analysis, const SpuLoop *loop, const SpuOptimizeOptions *options)
{
    SpuPromises promises = spu_promises_at(analysis, loop->first, &options->promises);
    if (loop->n_instructions > SPU_MAX_SCHEDULED)
        return NULL;
    SpuRoutine *routine =
        loop->is_one_block ? spu_routine_lift(analysis, &promises, loop->first, loop->last, true) : NULL;
    bool may_straighten =
        options->level == SPU_LEVEL_REWRITE ||
        ((options->level == SPU_LEVEL_PIPELINE || options->unroll > 1) && has_one_path(analysis, loop));
    return routine || !may_straighten ? routine : spu_lift_branchy(analysis, &promises, options->likelihoods, loop);
}

GPtrArray *spu_passes_run(const SpuRoutine *lifted, const SpuOptimizeOptions *options, const SpuJob *job)
{
    GPtrArray *versions = g_ptr_array_new_with_free_func((GDestroyNotify)spu_routine_free);
    SpuRoutine *routine = spu_routine_copy(lifted);
    spu_routine_tidy(routine);
    spu_routine_find_count(routine);
    spu_routine_tidy(routine);
    trace(options, "lift", "", routine);
    g_ptr_array_add(versions, routine);
    double cost = options->level == SPU_LEVEL_REWRITE ? cost_of(routine) : 0;
    for (guint i = 0; i < G_N_ELEMENTS(passes) && options->level == SPU_LEVEL_REWRITE; i++) {
        SpuRoutine *result = run_pass(&passes[i], routine, &cost, options, job);
        if (result)
            g_ptr_array_add(versions, routine = result);
    }
    return versions;
}

SpuRoutine *spu_passes_unroll(const SpuRoutine *routine, guint factor, bool rewrites, const SpuOptimizeOptions *options,
                              const SpuJob *job)
{
    SpuRoutine *unrolled = spu_routine_copy(routine);
    if (factor == 1)
        return unrolled;
    if (unrolled->count.distance == SPU_NONE && unrolled->closing.value != SPU_NONE) {
        g_array_append_val(unrolled->exits, unrolled->closing);
        g_array_set_size(unrolled->results, 0);
        unrolled->closing.value = SPU_NONE;
        unrolled->has_results = false;
    }
    spu_routine_unroll(unrolled, factor);
    spu_routine_tidy(unrolled);
    double cost = rewrites ? cost_of(unrolled) : 0;
    for (guint i = 0; i < G_N_ELEMENTS(passes) && rewrites; i++) {
        SpuRoutine *result = passes[i].runs_again ? run_pass(&passes[i], unrolled, &cost, options, job) : NULL;
        if (result) {
            spu_routine_free(unrolled);
            unrolled = result;
        }
    }
    return unrolled;
}
