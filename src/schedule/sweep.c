/* Optimizes at one unroll factor after another. */
#include "schedule/optimize.h"

typedef struct {
    const SpuJob *whole;
    guint done, count;
} Share;

static void report_cb(double fraction, guint64 done, gpointer data)
{
    const Share *share = data;
    spu_job_report(share->whole, (share->done + fraction) / share->count, share->done);
}

static bool is_swept(guint factor, guint last)
{
    guint odd_part = factor >> g_bit_nth_lsf(factor, -1);
    return factor == last || odd_part <= 3;
}

GPtrArray *spu_optimize_sweep(SpuRevision *revision, const SpuSelection *selection, const SpuOptimizeOptions *options,
                              const SpuJob *job, SpuMessages *messages)
{
    g_autoptr(GPtrArray) results = g_ptr_array_new_with_free_func((GDestroyNotify)spu_optimization_free);
    Share share = {.whole = job};
    SpuJob part = {job ? job->cancellable : NULL, report_cb, &share};
    SpuOptimizeOptions each = *options;
    for (guint factor = 1; factor <= options->unroll; factor++)
        share.count += is_swept(factor, options->unroll);
    each.seconds /= share.count;
    for (each.unroll = 1; each.unroll <= options->unroll; each.unroll++) {
        if (!is_swept(each.unroll, options->unroll))
            continue;
        g_autoptr(SpuOptimization) result = spu_optimize(revision, selection, &each, &part, messages);
        if (!result)
            return NULL;
        if (result->unroll == each.unroll)
            g_ptr_array_add(results, g_steal_pointer(&result));
        share.done++;
    }
    return g_steal_pointer(&results);
}
