/* The cycles that no schedule of some instructions can beat. */
#include "analysis/figures.h"

#include "analysis/traffic.h"

#include <math.h>

#define NO_CHAIN (-INFINITY)
#define LANES 4           /* rows are padded to a multiple, so that the compiler uses vector instructions */
#define STORE_TO_LOAD 1   /* cycles: a load sees the store that issued before it */
#define MOST_CARRIERS 256 /* relays past this are left out, which leaves a bound true */
#define MOST_STORES 4096  /* likewise */

/* A place is where a value waits: a register, or after those the quadword of a store that a load reads. */
#define FIRST_STORE (SPU_N_REGISTERS + 1)

/* What hands a value from one iteration to the next: a register, or a relay, which has one for each iteration that it
 * spans. Those in between have SPU_NO_REGISTER for their places, and each takes the value from the next. */
typedef struct {
    guint found, left; /* the places in which an iteration finds and leaves it */
} Carrier;

typedef struct {
    guint16 from, to; /* carriers */
    gint32 cycles;
} Link;

typedef struct {
    const SpuCpu *cpu;
    const SpuStep *steps;
    guint n_steps;
    Carrier carriers[MOST_CARRIERS];
    guint n_carriers, n_registers; /* the registers come first */
    guint n_places;
    guint *reads, *writes; /* by step: the place of a load's or store's quadword, or 0. NULL without relays. */
} Chains;

/* The registers that an iteration reads from the one before. */
static void carry_registers(Chains *self)
{
    bool written[SPU_N_REGISTERS + 1] = {false}, inherited[SPU_N_REGISTERS + 1] = {false};
    for (const SpuStep *step = self->steps; step < self->steps + self->n_steps; step++) {
        SPU_UNROLLED
        for (guint slot = 0; slot < SPU_MAX_READS; slot++)
            inherited[step->insn.reads[slot]] |= !written[step->insn.reads[slot]];
        written[step->insn.write] = true;
    }
    for (guint reg = 0; reg < SPU_N_REGISTERS; reg++)
        if (inherited[reg] && written[reg])
            self->carriers[self->n_carriers++] = (Carrier){reg, reg};
    self->n_registers = self->n_carriers;
}

static void carry_relay(Chains *self, const SpuRelay *relay)
{
    if (self->n_carriers + relay->distance > MOST_CARRIERS || self->n_places >= FIRST_STORE + MOST_STORES)
        return;
    if (!self->writes[relay->store])
        self->writes[relay->store] = self->n_places++;
    self->reads[relay->load] = relay->distance ? self->n_places++ : self->writes[relay->store];
    for (guint i = 0; i < relay->distance; i++)
        self->carriers[self->n_carriers++] =
            (Carrier){i == 0 ? self->reads[relay->load] : SPU_NO_REGISTER,
                      i + 1 == relay->distance ? self->writes[relay->store] : SPU_NO_REGISTER};
}

/* Lengths are floats, of which every x86-64 has a vector maximum. A path's cycles are too few to be rounded. */
static void extend_chains(float *result, const float *a, const float *b, const float *c, float latency, guint width)
{
    for (guint base = 0; base < width; base += LANES) {
        float longest[LANES];
        for (guint lane = 0; lane < LANES; lane++)
            longest[lane] = MAX(MAX(a[base + lane], b[base + lane]), c[base + lane]) + latency;
        memcpy(result + base, longest, sizeof longest);
    }
}

/* lengths[place * width + k] is the longest chain from carrier k, as an iteration finds it, to @place as the iteration
 * leaves it; negative if there is none. */
static float *find_lengths(const Chains *self, guint width)
{
    guint count = self->n_places * width;
    float *lengths = g_new(float, count);
    for (float *lanes = lengths; lanes < lengths + count; lanes += LANES)
        for (guint lane = 0; lane < LANES; lane++)
            lanes[lane] = NO_CHAIN;
    for (guint k = 0; k < self->n_carriers; k++)
        if (self->carriers[k].found != SPU_NO_REGISTER)
            lengths[self->carriers[k].found * width + k] = 0;
    for (guint i = 0; i < self->n_steps; i++) {
        const SpuInsn *insn = &self->steps[i].insn;
        bool stores = self->writes && self->writes[i];
        guint result = stores ? self->writes[i] : insn->write;
        guint third = self->reads && self->reads[i] ? self->reads[i] : insn->reads[2];
        if (result != SPU_NO_REGISTER)
            extend_chains(lengths + result * width, lengths + insn->reads[0] * width, lengths + insn->reads[1] * width,
                          lengths + third * width, stores ? STORE_TO_LOAD : self->cpu->latency[insn->unit], width);
    }
    return lengths;
}

/* The chains (Link) from one carrier to another, of which most pairs have none. */
static GArray *find_links(const Chains *self)
{
    GArray *links = g_array_new(FALSE, FALSE, sizeof(Link));
    guint width = (self->n_carriers + LANES - 1) / LANES * LANES;
    if (!width)
        return links;
    g_autofree float *lengths = find_lengths(self, width);
    Link *link = (Link *)(void *)g_array_set_size(links, self->n_carriers * self->n_carriers)->data;
    for (guint from = 0; from < self->n_carriers; from++) {
        for (guint to = 0; to < self->n_carriers; to++) {
            guint place = self->carriers[to].left;
            float length = place == SPU_NO_REGISTER && from == to + 1 ? 0 : lengths[place * width + from];
            *link = (Link){from, to, (gint32)MAX(length, 0)};
            link += length >= 0;
        }
    }
    return g_array_set_size(links, link - &g_array_index(links, Link, 0));
}

/* Karp's maximum cycle mean. walks[n * count + k] is the longest walk of n iterations that ends in carrier k, and
 * negative if there is none. */
static double slowest_cycle(const GArray *array, guint count)
{
    if (!array->len)
        return 0;
    const Link *links = &g_array_index(array, Link, 0);
    g_autofree gint64 *walks = g_new(gint64, (count + 1) * count);
    for (guint i = 0; i < (count + 1) * count; i++)
        walks[i] = i < count ? 0 : G_MININT64;
    for (gint64 *shorter = walks; shorter < walks + count * count; shorter += count)
        for (const Link *link = links; link < links + array->len; link++)
            shorter[count + link->to] = MAX(shorter[count + link->to], shorter[link->from] + link->cycles);

    double slowest = 0;
    for (guint k = 0; k < count; k++) {
        gint64 full = walks[count * count + k];
        double least = full < 0 ? 0 : G_MAXDOUBLE;
        for (guint n = 0; n < count && least > slowest; n++)
            if (walks[n * count + k] >= 0)
                least = MIN(least, (double)(full - walks[n * count + k]) / (count - n));
        slowest = MAX(slowest, least);
    }
    return slowest;
}

static Chains begin_chains(const SpuCpu *cpu, const SpuStep *steps, guint n_steps)
{
    Chains self = {.cpu = cpu, .steps = steps, .n_steps = n_steps, .n_places = FIRST_STORE};
    carry_registers(&self);
    return self;
}

/* Keeps of @links those that pass through memory, which the same chains had not without it. */
static void drop_register_links(GArray *links, const GArray *of_registers, guint n_registers)
{
    g_autofree gint32 *before = g_new0(gint32, n_registers * n_registers + 1);
    for (guint i = 0; i < of_registers->len; i++) {
        const Link *link = &g_array_index(of_registers, Link, i);
        before[link->from * n_registers + link->to] = link->cycles;
    }
    for (guint i = links->len; i-- > 0;) {
        const Link *link = &g_array_index(links, Link, i);
        if (link->from < n_registers && link->to < n_registers &&
            link->cycles == before[link->from * n_registers + link->to])
            g_array_remove_index_fast(links, i);
    }
}

void spu_bounds_add_memory(SpuBounds *self, const SpuCpu *cpu, const SpuPass *pass, const GArray *relays)
{
    if (!relays->len)
        return;
    Chains chains = begin_chains(cpu, pass->steps, pass->n_steps);
    g_autoptr(GArray) of_registers = find_links(&chains);
    g_autofree guint *places = g_new0(guint, 2 * pass->n_steps);
    chains.reads = places;
    chains.writes = places + pass->n_steps;
    for (guint i = 0; i < relays->len; i++)
        carry_relay(&chains, &g_array_index(relays, SpuRelay, i));
    g_autoptr(GArray) links = find_links(&chains);
    self->memory = slowest_cycle(links, chains.n_carriers);
    if (self->memory <= self->recurrence) {
        drop_register_links(links, of_registers, chains.n_registers);
        self->memory = slowest_cycle(links, chains.n_carriers);
    }
    self->best = MAX(self->best, self->memory);
}

static double find_recurrence(const SpuCpu *cpu, const SpuStep *steps, guint n_steps)
{
    Chains chains = begin_chains(cpu, steps, n_steps);
    g_autoptr(GArray) links = find_links(&chains);
    return slowest_cycle(links, chains.n_carriers);
}

SpuBounds spu_bounds_measure(const SpuCpu *cpu, const SpuStep *steps, guint n_steps, bool is_loop)
{
    SpuBounds bounds = {.recurrence = is_loop ? find_recurrence(cpu, steps, n_steps) : 0};
    guint blocking = 0;
    for (guint i = 0; i < n_steps; i++) {
        const SpuInsn *insn = &steps[i].insn;
        guint works = !spu_insn_is_nop(insn), is_even = spu_insn_pipe(insn) == SPU_PIPE_EVEN;
        bounds.even += works * is_even;
        bounds.odd += works * !is_even;
        blocking += insn->unit == SPU_UNIT_DP && cpu->double_block;
    }
    guint pipes = blocking * (1 + cpu->double_block) + MAX(bounds.even - blocking, bounds.odd);
    /* Straight code is counted to its last issue, which may be the one that blocks. */
    if (blocking && !is_loop)
        pipes -= cpu->double_block;
    bounds.best = MAX(pipes, bounds.recurrence);
    return bounds;
}
