/* The cycles that no schedule of some instructions can beat. */
#include "analysis/figures.h"

#define NO_CHAIN (G_MININT32 / 2) /* stays negative whatever latencies are added to it */
#define LANES 8                   /* rows are padded to a multiple, so that the compiler uses vector instructions */

/* The registers that an iteration reads from the one before. */
static guint find_carried(const SpuStep *steps, guint n_steps, guint8 carried[SPU_N_REGISTERS])
{
    bool written[SPU_N_REGISTERS + 1] = {false}, inherited[SPU_N_REGISTERS + 1] = {false};
    for (guint i = 0; i < n_steps; i++) {
        for (guint slot = 0; slot < SPU_MAX_READS; slot++)
            inherited[steps[i].insn.reads[slot]] |= !written[steps[i].insn.reads[slot]];
        written[steps[i].insn.write] = true;
    }
    guint count = 0;
    for (guint reg = 0; reg < SPU_N_REGISTERS; reg++)
        if (inherited[reg] && written[reg])
            carried[count++] = reg;
    return count;
}

static void extend_chains(gint32 *result, const gint32 *a, const gint32 *b, const gint32 *c, gint32 latency,
                          guint width)
{
    for (guint base = 0; base < width; base += LANES) {
        gint32 longest[LANES];
        for (guint lane = 0; lane < LANES; lane++)
            longest[lane] = MAX(MAX(a[base + lane], b[base + lane]), c[base + lane]) + latency;
        memcpy(result + base, longest, sizeof longest);
    }
}

/* chains[reg * width + k] is the longest chain from carried register k, as an iteration finds it, to @reg as the
 * iteration leaves it; negative if there is none. */
static gint32 *find_chains(const SpuCpu *cpu, const SpuStep *steps, guint n_steps, const guint8 *carried, guint count,
                           guint width)
{
    gint32 *chains = g_new(gint32, (SPU_N_REGISTERS + 1) * width);
    for (guint i = 0; i < (SPU_N_REGISTERS + 1) * width; i++)
        chains[i] = NO_CHAIN;
    for (guint k = 0; k < count; k++)
        chains[carried[k] * width + k] = 0;
    for (guint i = 0; i < n_steps; i++) {
        const SpuInsn *insn = &steps[i].insn;
        if (insn->write != SPU_NO_REGISTER)
            extend_chains(chains + insn->write * width, chains + insn->reads[0] * width,
                          chains + insn->reads[1] * width, chains + insn->reads[2] * width, cpu->latency[insn->unit],
                          width);
    }
    return chains;
}

typedef struct {
    guint8 from, to;
    gint32 cycles;
} Link;

/* The chains from one carried register to another, of which most pairs have none. Returns how many there are. */
static guint find_links(const gint32 *chains, const guint8 *carried, guint count, guint width, Link *links)
{
    guint n_links = 0;
    for (guint to = 0; to < count; to++)
        for (guint from = 0; from < count; from++)
            if (chains[carried[to] * width + from] >= 0)
                links[n_links++] = (Link){from, to, chains[carried[to] * width + from]};
    return n_links;
}

/* Karp's maximum cycle mean. walks[n * count + k] is the longest walk of n iterations that ends in register k, and
 * negative if there is none. */
static double slowest_cycle(const Link *links, guint n_links, guint count)
{
    g_autofree gint64 *walks = g_new(gint64, (count + 1) * count);
    for (guint i = 0; i < (count + 1) * count; i++)
        walks[i] = i < count ? 0 : G_MININT64;
    for (gint64 *shorter = walks; shorter < walks + count * count; shorter += count)
        for (const Link *link = links; link < links + n_links; link++)
            shorter[count + link->to] = MAX(shorter[count + link->to], shorter[link->from] + link->cycles);

    double slowest = 0;
    for (guint k = 0; k < count; k++) {
        gint64 full = walks[count * count + k];
        double least = full < 0 ? 0 : G_MAXDOUBLE;
        for (guint n = 0; n < count && full >= 0; n++)
            if (walks[n * count + k] >= 0)
                least = MIN(least, (double)(full - walks[n * count + k]) / (count - n));
        slowest = MAX(slowest, least);
    }
    return slowest;
}

static double find_recurrence(const SpuCpu *cpu, const SpuStep *steps, guint n_steps)
{
    guint8 carried[SPU_N_REGISTERS];
    guint count = find_carried(steps, n_steps, carried), width = (count + LANES - 1) / LANES * LANES;
    if (!count)
        return 0;
    g_autofree gint32 *chains = find_chains(cpu, steps, n_steps, carried, count, width);
    g_autofree Link *links = g_new(Link, count * count);
    return slowest_cycle(links, find_links(chains, carried, count, width, links), count);
}

SpuBounds spu_bounds_measure(const SpuCpu *cpu, const SpuStep *steps, guint n_steps, bool is_loop)
{
    SpuBounds bounds = {.recurrence = is_loop ? find_recurrence(cpu, steps, n_steps) : 0};
    guint blocking = 0;
    for (guint i = 0; i < n_steps; i++) {
        const SpuInsn *insn = &steps[i].insn;
        if (!spu_insn_is_nop(insn))
            ++*(spu_insn_pipe(insn) == SPU_PIPE_EVEN ? &bounds.even : &bounds.odd);
        blocking += insn->unit == SPU_UNIT_DP && cpu->double_block;
    }
    guint pipes = blocking * (1 + cpu->double_block) + MAX(bounds.even - blocking, bounds.odd);
    /* Straight code is counted to its last issue, which may be the one that blocks. */
    if (blocking && !is_loop)
        pipes -= cpu->double_block;
    bounds.best = MAX(pipes, bounds.recurrence);
    return bounds;
}
