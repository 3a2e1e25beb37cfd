/* Advice for code that was compiled from C: it names the C's lines, and says what to write there. */
#include "advice/review-private.h"
#include "input/compile.h"

#define MAX_LINES_LISTED 6

static guint line_of(const SpuProgram *program, guint32 address)
{
    const SpuCompiledLine *line = spu_program_compiled_line(program, address);
    return line && g_strcmp0(line->file, program->files->pdata[0]) == 0 ? line->line : 0;
}

static SpuLineList list_lines(const SpuProgram *program, const SpuAdvice *advice)
{
    g_autoptr(GArray) lines = spu_addresses_new();
    for (guint i = 0; i < advice->addresses->len; i++) {
        guint line = line_of(program, g_array_index(advice->addresses, guint32, i));
        spu_addresses_add(lines, line ? line : advice->c_line);
    }
    spu_addresses_tidy(lines);
    SpuLineList list = {.count = lines->len};
    for (guint i = 0; i < MIN(lines->len, MAX_LINES_LISTED); i++)
        g_snprintf(list.text + strlen(list.text), sizeof list.text - strlen(list.text), i ? ", %u" : "%u",
                   g_array_index(lines, guint32, i));
    if (lines->len > MAX_LINES_LISTED)
        g_strlcat(list.text, ", …", sizeof list.text);
    return list;
}

/* What is wrong with a whole loop stands at its for or while, and so does what was inlined from a header. */
static guint choose_line(const SpuReview *review, const SpuAdvice *advice)
{
    bool is_of_loop = advice->kind == SPU_ADVICE_PIPE_IMBALANCE || advice->kind == SPU_ADVICE_LITTLE_OVERLAP;
    guint line = is_of_loop ? 0 : line_of(review->program, advice->address);
    for (guint32 after = review->loop->last + 4; !line && after > review->loop->first; after -= 4)
        line = line_of(review->program, after - 4);
    return line;
}

static bool has_event(const SpuReview *review, guint32 flags)
{
    for (const SpuEvent *event = review->events; event < review->events + review->n_events; event++)
        if (event->step.insn.flags & flags)
            return true;
    return false;
}

static SpuPhrase *offer_restrict(const SpuReview *review)
{
    bool is_promised = spu_promises_at(review->revision->analysis, review->loop->first, NULL).no_alias;
    if (is_promised || !has_event(review, SPU_IS_LOAD) || !has_event(review, SPU_IS_STORE))
        return NULL;
    return spu_phrase_new(N_("If the arrays never overlap, declare the pointers __restrict, so that loads may pass "
                             "stores."));
}

static SpuPhrase *cure_waiting(const SpuReview *review)
{
    const SpuBounds *bounds = &review->figures.bounds;
    double most = SPU_CHAIN_SHARE * review->figures.steady.cycles;
    if (bounds->memory > bounds->recurrence && bounds->memory >= most)
        return spu_phrase_append(spu_phrase_new(N_("Each iteration loads what an earlier one stored: keep that value "
                                                   "in a local variable, and store it after the loop.")),
                                 offer_restrict(review));
    if (bounds->recurrence >= most)
        return spu_phrase_new(N_("Each iteration needs the result of the one before: keep several independent "
                                 "variables, such as partial sums, and combine them after the loop."));
    return spu_phrase_append(spu_phrase_new(N_("Handle several elements in an iteration, with all the loads first and "
                                               "all the stores last, or let Optimize overlap the iterations.")),
                             offer_restrict(review));
}

static SpuPhrase *cure_scalar(const SpuReview *review, const SpuAdvice *advice)
{
    guint together = spu_iterations_per_quadword(review, advice->addresses);
    if (together)
        return spu_phrase_new(N_("Use a vector type and the intrinsics of spu_intrinsics.h: one vector holds the "
                                 "elements of %u iterations."),
                              together);
    return spu_phrase_new(N_("Keep the value in a local variable, work on whole vectors, or give each element a "
                             "quadword of its own with __attribute__((aligned(16)))."));
}

static SpuPhrase *cure_imbalance(const SpuReview *review)
{
    if (review->figures.bounds.even > review->figures.bounds.odd)
        return spu_phrase_new(N_("Give the odd pipe some of the work: spu_shuffle can mask, merge or shift whole "
                                 "bytes, and spu_slqwbyte and spu_rlmaskqwbyte shift a whole vector."));
    return spu_phrase_new(N_("Give the even pipe some of the work: spu_and or spu_sel can replace a spu_shuffle that "
                             "moves no byte, and a compare such as spu_cmpeq a spu_gather with its spu_maskb."));
}

static SpuPhrase *find_remedy(const SpuReview *review, const SpuAdvice *advice)
{
    switch (advice->kind) {
    case SPU_ADVICE_UNHINTED_BRANCH:
    case SPU_ADVICE_LATE_HINT:
        return spu_phrase_new(N_("The compiler hints a branch only with enough work ahead of it: unroll the loop, and "
                                 "take calls and other branches out of it. Optimize adds a hint too."));
    case SPU_ADVICE_PIPE_IMBALANCE:
        return cure_imbalance(review);
    case SPU_ADVICE_LOST_DUAL_ISSUE:
        return spu_phrase_new(
            N_("Nothing in the C decides this. Compile with -O2 at least, or let Optimize pair them."));
    case SPU_ADVICE_LATENCY_BOUND:
    case SPU_ADVICE_LITTLE_OVERLAP:
        return cure_waiting(review);
    case SPU_ADVICE_SCALAR_LOAD:
    case SPU_ADVICE_SCALAR_STORE:
        return cure_scalar(review, advice);
    case SPU_ADVICE_BRANCH_TO_SELECT:
        return spu_phrase_new(N_("Compute both results, and choose with spu_sel and a mask from spu_cmpgt or "
                                 "spu_cmpeq. If one way is rare, say so with __builtin_expect."));
    case SPU_ADVICE_FETCH_STARVATION:
        return spu_phrase_new(N_("Put computation between the loads and stores, or let Optimize add an hbrp."));
    case SPU_ADVICE_DOUBLE_PRECISION:
        return spu_phrase_new(N_("Use float where it is enough, and end each constant in f: 0.5 is a double, and "
                                 "makes its expression one."));
    case SPU_ADVICE_STACK_TRAFFIC:
        return spu_phrase_new(N_("Compile with -O2, and keep the address of a loop's variable from being taken."));
    default:
        return spu_phrase_new(N_("Say which way is usual with __builtin_expect(condition, 1) or (condition, 0), and "
                                 "make a function that the loop calls static inline."));
    }
}

static SpuPhrase *name_cause(const SpuReview *review, const SpuAdvice *advice)
{
    SpuLineList lines = list_lines(review->program, advice);
    const SpuBounds *bounds = &review->figures.bounds;
    switch (advice->kind) {
    case SPU_ADVICE_UNHINTED_BRANCH:
    case SPU_ADVICE_LATE_HINT:
        return spu_phrase_new(N_("The branch for line %u gets no hint in time."), advice->c_line);
    case SPU_ADVICE_PIPE_IMBALANCE:
        return spu_phrase_new(N_("The loop on line %u has %u instructions for the even pipe and %u for the odd."),
                              advice->c_line, bounds->even, bounds->odd);
    case SPU_ADVICE_LOST_DUAL_ISSUE:
        return spu_phrase_new_plural(lines.count, "Instructions for line %s could share a cycle, and do not.",
                                     "Instructions for lines %s could share a cycle, and do not.", lines.text);
    case SPU_ADVICE_LATENCY_BOUND:
        return spu_phrase_new(N_("The loop waits for results, longest on line %u."), advice->c_line);
    case SPU_ADVICE_LITTLE_OVERLAP:
        return spu_phrase_new(N_("The loop on line %u could run in %g cycles."), advice->c_line,
                              spu_round_cycles(bounds->best));
    case SPU_ADVICE_SCALAR_LOAD:
        return spu_phrase_new_plural(lines.count, "Line %s loads a quadword to rotate one element out of it.",
                                     "Lines %s load quadwords to rotate one element out of each.", lines.text);
    case SPU_ADVICE_SCALAR_STORE:
        return spu_phrase_new_plural(lines.count, "Line %s loads, changes and stores a quadword for one element.",
                                     "Lines %s load, change and store quadwords for one element each.", lines.text);
    case SPU_ADVICE_BRANCH_TO_SELECT:
        return spu_phrase_new(N_("The branch for line %u costs 18 cycles each time it is mispredicted."),
                              advice->c_line);
    case SPU_ADVICE_FETCH_STARVATION:
        return spu_phrase_new(N_("Loads and stores keep instructions from being fetched, most of all on line %u."),
                              advice->c_line);
    case SPU_ADVICE_DOUBLE_PRECISION:
        return spu_phrase_new_plural(lines.count, "Double precision on line %s blocks both pipes.",
                                     "Double precision on lines %s blocks both pipes.", lines.text);
    case SPU_ADVICE_STACK_TRAFFIC:
        return spu_phrase_new_plural(lines.count, "Line %s keeps its variables on the stack.",
                                     "Lines %s keep their variables on the stack.", lines.text);
    default:
        return spu_phrase_new_plural(lines.count, "On this path a branch for line %s is mispredicted.",
                                     "On this path the branches for lines %s are mispredicted.", lines.text);
    }
}

void spu_review_word_for_c(const SpuReview *review, SpuAdvice *advice)
{
    advice->c_line = spu_path_is_c(review->revision->options.path) ? choose_line(review, advice) : 0;
    if (!advice->c_line)
        return;
    SpuPhrase *stake = advice->cycles > 0
                           ? spu_phrase_new(N_("That costs about %g of the loop's %g cycles."), advice->cycles,
                                            spu_round_cycles(review->figures.steady.cycles))
                           : NULL;
    spu_phrase_free(advice->reason);
    spu_phrase_free(advice->remedy);
    advice->reason = spu_phrase_append(name_cause(review, advice), stake);
    advice->remedy = find_remedy(review, advice);
}
