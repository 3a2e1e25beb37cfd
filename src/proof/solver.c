#include "proof/solver.h"

#include "proof/integers.h"

#define SMALL_WORK 400000u /* in Z3's own units, which do not depend on the machine: some hundredths of a second */
#define SMALL_ARITHMETIC 30000u
#define LARGE_ARITHMETIC 400000u
#define QUADWORD_INDEX_BITS 14

struct SpuSolver {
    SpuTerms *terms;
    const SpuJob *job;
    gulong cancel_handler;
    Z3_context z3;
    Z3_tactic blast;
    Z3_solver arithmetic; /* kept, since making one takes longer than most of its questions */
    guint arithmetic_work;
    guint work;
    SpuIntegers *integers;
    Z3_model model;
    bool is_model_of_integers;
    GHashTable *translated;
};

SpuSolver *spu_solver_new(SpuTerms *terms, const SpuJob *job)
{
    SpuSolver *self = g_new0(SpuSolver, 1);
    self->terms = terms;
    self->job = job;
    self->translated = g_hash_table_new(NULL, NULL);
    return self;
}

static void forget_model(SpuSolver *self)
{
    if (self->model)
        Z3_model_dec_ref(self->z3, g_steal_pointer(&self->model));
}

void spu_solver_free(SpuSolver *self)
{
    if (self->cancel_handler)
        g_cancellable_disconnect(self->job->cancellable, self->cancel_handler);
    if (self->z3) {
        forget_model(self);
        Z3_tactic_dec_ref(self->z3, self->blast);
        Z3_solver_dec_ref(self->z3, self->arithmetic);
        spu_integers_free(self->integers);
        Z3_del_context(self->z3);
    }
    g_hash_table_unref(self->translated);
    g_free(self);
}

static void cancelled_cb(GCancellable *cancellable, gpointer z3)
{
    Z3_interrupt(z3);
}

static Z3_tactic held(Z3_context z3, Z3_tactic tactic)
{
    Z3_tactic_inc_ref(z3, tactic);
    return tactic;
}

/* Z3's own strategy for bit-vectors spends longer on setting up than most of our questions take. */
static Z3_tactic make_blaster(Z3_context z3)
{
    static const char *const steps[] = {"propagate-values", "solve-eqs", "simplify",
                                        "max-bv-sharing",   "bit-blast", "sat"};
    Z3_tactic all = held(z3, Z3_mk_tactic(z3, "simplify"));
    for (gsize i = 0; i < G_N_ELEMENTS(steps); i++) {
        Z3_tactic first = all, next = held(z3, Z3_mk_tactic(z3, steps[i]));
        all = held(z3, Z3_tactic_and_then(z3, first, next));
        Z3_tactic_dec_ref(z3, first);
        Z3_tactic_dec_ref(z3, next);
    }
    return all;
}

static void start(SpuSolver *self)
{
    Z3_config config = Z3_mk_config();
    self->z3 = Z3_mk_context(config);
    Z3_del_config(config);
    /* An interrupted question is an error to Z3, whose own handler would end the process. */
    Z3_set_error_handler(self->z3, NULL);
    self->blast = make_blaster(self->z3);
    self->arithmetic = Z3_mk_simple_solver(self->z3);
    Z3_solver_inc_ref(self->z3, self->arithmetic);
    self->integers = spu_integers_new(self->terms, self->z3);
    if (self->job && self->job->cancellable)
        self->cancel_handler = g_cancellable_connect(self->job->cancellable, G_CALLBACK(cancelled_cb), self->z3, NULL);
}

static Z3_sort sort_of(Z3_context z3, guint width)
{
    return width ? Z3_mk_bv_sort(z3, width)
                 : Z3_mk_array_sort(z3, Z3_mk_bv_sort(z3, QUADWORD_INDEX_BITS), Z3_mk_bv_sort(z3, 128));
}

static Z3_ast number(Z3_context z3, guint width, guint32 value)
{
    return Z3_mk_unsigned_int(z3, value, sort_of(z3, width));
}

static Z3_ast is_set(Z3_context z3, Z3_ast bit)
{
    return Z3_mk_eq(z3, bit, number(z3, 1, 1));
}

static Z3_ast as_bit(Z3_context z3, Z3_ast truth)
{
    return Z3_mk_ite(z3, truth, number(z3, 1, 1), number(z3, 1, 0));
}

static Z3_ast fold(Z3_context z3, Z3_ast (*join)(Z3_context, Z3_ast, Z3_ast), const Z3_ast *parts, guint count)
{
    Z3_ast result = parts[0];
    for (guint i = 1; i < count; i++)
        result = join(z3, result, parts[i]);
    return result;
}

/* A factor of -16 has 28 ones, each of which would cost an adder. */
static Z3_ast sum(const SpuSolver *self, const SpuTermNode *node, const Z3_ast *parts)
{
    Z3_context z3 = self->z3;
    const guint32 mask = spu_width_mask(node->width);
    Z3_ast total = number(z3, node->width, node->parameter);
    for (guint i = 0; i < node->n_arguments; i += 2) {
        guint32 factor = spu_term_node(self->terms, node->arguments[i + 1]).parameter;
        bool is_negative = factor > mask / 2;
        Z3_ast product = Z3_mk_bvmul(z3, number(z3, node->width, is_negative ? -factor & mask : factor), parts[i]);
        total = is_negative
                    ? Z3_mk_bvadd(z3, Z3_mk_bvadd(z3, total, number(z3, node->width, 1)), Z3_mk_bvnot(z3, product))
                    : Z3_mk_bvadd(z3, total, product);
    }
    return total;
}

static Z3_ast pick(Z3_context z3, const Z3_ast *parts, guint n_words)
{
    Z3_ast bytes = fold(z3, Z3_mk_concat, parts + 1, n_words);
    for (guint width = 32 * n_words; width > 8; width /= 2) {
        guint bit = g_bit_storage(width / 16) - 1;
        bytes = Z3_mk_ite(z3, is_set(z3, Z3_mk_extract(z3, bit, bit, parts[0])),
                          Z3_mk_extract(z3, width / 2 - 1, 0, bytes), Z3_mk_extract(z3, width - 1, width / 2, bytes));
    }
    return bytes;
}

static Z3_ast apply_unknown(Z3_context z3, const SpuTermNode *node, const Z3_ast *parts)
{
    Z3_sort domain[SPU_MAX_TERM_ARGUMENTS];
    for (guint i = 0; i < node->n_arguments; i++)
        domain[i] = Z3_get_sort(z3, parts[i]);
    Z3_symbol name = Z3_mk_int_symbol(z3, (int)(2 * node->parameter + (node->kind == SPU_TERM_OPAQUE)));
    return Z3_mk_app(z3, Z3_mk_func_decl(z3, name, node->n_arguments, domain, sort_of(z3, node->width)),
                     node->n_arguments, parts);
}

static Z3_ast quadword_index(Z3_context z3, Z3_ast address)
{
    return Z3_mk_extract(z3, QUADWORD_INDEX_BITS + 3, 4, address);
}

static Z3_ast translate_node(const SpuSolver *self, const SpuTermNode *node, const Z3_ast *parts)
{
    Z3_context z3 = self->z3;
    switch (node->kind) {
    case SPU_TERM_CONSTANT:
        return number(z3, node->width, node->parameter);
    case SPU_TERM_EXTRACT:
        return Z3_mk_extract(z3, node->parameter + node->width - 1, node->parameter, parts[0]);
    case SPU_TERM_CONCAT:
        return fold(z3, Z3_mk_concat, parts, node->n_arguments);
    case SPU_TERM_SPREAD:
        return Z3_mk_sign_ext(z3, node->width - 1u, parts[0]);
    case SPU_TERM_SUM:
        return sum(self, node, parts);
    case SPU_TERM_PRODUCT:
        return Z3_mk_bvmul(z3, parts[0], parts[1]);
    case SPU_TERM_NOT:
        return Z3_mk_bvnot(z3, parts[0]);
    case SPU_TERM_AND:
        return fold(z3, Z3_mk_bvand, parts, node->n_arguments);
    case SPU_TERM_OR:
        return fold(z3, Z3_mk_bvor, parts, node->n_arguments);
    case SPU_TERM_XOR:
        return fold(z3, Z3_mk_bvxor, parts, node->n_arguments);
    case SPU_TERM_EQUAL:
        return as_bit(z3, Z3_mk_eq(z3, parts[0], parts[1]));
    case SPU_TERM_BELOW:
        return as_bit(z3, Z3_mk_bvult(z3, parts[0], parts[1]));
    case SPU_TERM_LESS:
        return as_bit(z3, Z3_mk_bvslt(z3, parts[0], parts[1]));
    case SPU_TERM_SELECT:
        return Z3_mk_ite(z3, is_set(z3, parts[0]), parts[1], parts[2]);
    case SPU_TERM_SHIFT_LEFT:
        return Z3_mk_bvshl(z3, parts[0], parts[1]);
    case SPU_TERM_SHIFT_RIGHT:
        return Z3_mk_bvlshr(z3, parts[0], parts[1]);
    case SPU_TERM_SHIFT_SIGNED:
        return Z3_mk_bvashr(z3, parts[0], parts[1]);
    case SPU_TERM_PICK:
        return pick(z3, parts, node->n_arguments - 1u);
    case SPU_TERM_LOAD:
        return Z3_mk_extract(z3, 127 - 32 * node->parameter, 96 - 32 * node->parameter,
                             Z3_mk_select(z3, parts[0], quadword_index(z3, parts[1])));
    case SPU_TERM_STORE:
        return Z3_mk_store(z3, parts[0], quadword_index(z3, parts[1]), fold(z3, Z3_mk_concat, parts + 2, 4));
    default:
        return apply_unknown(z3, node, parts);
    }
}

/* Returns whether they are made of bit-vectors alone. */
static bool translate(SpuSolver *self, const SpuTerm *terms, guint count)
{
    g_autoptr(GArray) reached = spu_terms_reach(self->terms, terms, count, NULL, NULL);
    bool is_plain = true;
    for (guint i = 0; i < reached->len; i++) {
        gpointer key = GUINT_TO_POINTER(g_array_index(reached, SpuTerm, i));
        SpuTermNode node = spu_term_node(self->terms, GPOINTER_TO_UINT(key));
        is_plain &= node.width && node.kind != SPU_TERM_OPAQUE;
        if (g_hash_table_contains(self->translated, key))
            continue;
        Z3_ast parts[SPU_MAX_TERM_ARGUMENTS] = {0};
        for (guint j = 0; j < node.n_arguments; j++)
            parts[j] = g_hash_table_lookup(self->translated, GUINT_TO_POINTER(node.arguments[j]));
        g_hash_table_insert(self->translated, key, translate_node(self, &node, parts));
    }
    return is_plain;
}

static void limit_work(Z3_context z3, Z3_solver solver, gint64 deadline, guint work)
{
    Z3_params limits = Z3_mk_params(z3);
    Z3_params_inc_ref(z3, limits);
    if (deadline)
        Z3_params_set_uint(z3, limits, Z3_mk_string_symbol(z3, "timeout"),
                           (guint)CLAMP((deadline - g_get_monotonic_time()) / 1000, 1, G_MAXINT32));
    Z3_params_set_uint(z3, limits, Z3_mk_string_symbol(z3, "rlimit"), work);
    /* Z3 would otherwise take over the process's handler of Ctrl+C. */
    Z3_params_set_bool(z3, limits, Z3_mk_string_symbol(z3, "ctrl_c"), false);
    Z3_solver_set_params(z3, solver, limits);
    Z3_params_dec_ref(z3, limits);
}

/* The count is the context's, whichever solver is asked. */
static void note_work(SpuSolver *self, Z3_solver solver)
{
    Z3_stats statistics = Z3_solver_get_statistics(self->z3, solver);
    if (!statistics)
        return;
    Z3_stats_inc_ref(self->z3, statistics);
    for (guint i = 0; i < Z3_stats_size(self->z3, statistics); i++)
        if (g_str_equal(Z3_stats_get_key(self->z3, statistics, i), "rlimit count") &&
            Z3_stats_is_uint(self->z3, statistics, i))
            self->work = Z3_stats_get_uint_value(self->z3, statistics, i) / SMALL_WORK;
    Z3_stats_dec_ref(self->z3, statistics);
}

guint spu_solver_work(const SpuSolver *self)
{
    return self->work;
}

static SpuSolverAnswer check(SpuSolver *self, Z3_solver solver)
{
    Z3_context z3 = self->z3;
    Z3_lbool answer = Z3_solver_check(z3, solver);
    if (Z3_get_error_code(z3) != Z3_OK)
        answer = Z3_L_UNDEF;
    if (answer == Z3_L_TRUE && (self->model = Z3_solver_get_model(z3, solver)))
        Z3_model_inc_ref(z3, self->model);
    note_work(self, solver);
    self->is_model_of_integers = solver == self->arithmetic;
    return answer == Z3_L_FALSE ? SPU_SOLVER_IMPOSSIBLE : self->model ? SPU_SOLVER_POSSIBLE : SPU_SOLVER_UNKNOWN;
}

static SpuSolverAnswer ask_of_integers(SpuSolver *self, const SpuTerm *conditions, guint count, guint work)
{
    Z3_context z3 = self->z3;
    bool is_exact;
    g_autoptr(GArray) reached = spu_integers_gather(self->terms, conditions, count, &is_exact);
    if (!reached)
        return SPU_SOLVER_UNKNOWN;
    if (work != self->arithmetic_work)
        limit_work(z3, self->arithmetic, 0, self->arithmetic_work = work);
    Z3_solver_push(z3, self->arithmetic);
    spu_integers_define(self->integers, self->arithmetic, reached);
    for (guint i = 0; i < count; i++)
        Z3_solver_assert(z3, self->arithmetic, spu_integers_truth(self->integers, conditions[i]));
    SpuSolverAnswer answer = check(self, self->arithmetic);
    if (answer == SPU_SOLVER_UNKNOWN) {
        Z3_solver_reset(z3, self->arithmetic);
        self->arithmetic_work = 0;
    } else {
        Z3_solver_pop(z3, self->arithmetic, 1);
    }
    if (answer == SPU_SOLVER_POSSIBLE && !is_exact)
        forget_model(self);
    return answer == SPU_SOLVER_POSSIBLE && !is_exact ? SPU_SOLVER_UNKNOWN : answer;
}

static SpuSolverAnswer ask_of_bits(SpuSolver *self, const SpuTerm *conditions, guint count, guint work, gint64 deadline)
{
    Z3_context z3 = self->z3;
    Z3_solver solver =
        translate(self, conditions, count) ? Z3_mk_solver_from_tactic(z3, self->blast) : Z3_mk_simple_solver(z3);
    Z3_solver_inc_ref(z3, solver);
    limit_work(z3, solver, work == 1 ? 0 : deadline, work * SMALL_WORK);
    for (guint i = 0; i < count; i++)
        Z3_solver_assert(z3, solver,
                         is_set(z3, g_hash_table_lookup(self->translated, GUINT_TO_POINTER(conditions[i]))));
    SpuSolverAnswer answer = check(self, solver);
    Z3_solver_dec_ref(z3, solver);
    return answer;
}

SpuSolverAnswer spu_solver_ask(SpuSolver *self, const SpuTerm *conditions, guint count, guint work, gint64 deadline)
{
    if (spu_job_is_cancelled(self->job))
        return SPU_SOLVER_UNKNOWN;
    if (!self->z3)
        start(self);
    forget_model(self);
    SpuSolverAnswer answer = ask_of_integers(self, conditions, count, work == 1 ? SMALL_ARITHMETIC : LARGE_ARITHMETIC);
    return answer == SPU_SOLVER_UNKNOWN && !spu_job_is_cancelled(self->job)
               ? ask_of_bits(self, conditions, count, work, deadline)
               : answer;
}

guint32 spu_solver_value(SpuSolver *self, SpuTerm term)
{
    if (!self->is_model_of_integers)
        translate(self, &term, 1);
    Z3_ast value = self->is_model_of_integers ? spu_integers_number(self->integers, term)
                                              : g_hash_table_lookup(self->translated, GUINT_TO_POINTER(term));
    unsigned result = 0;
    if (Z3_model_eval(self->z3, self->model, value, true, &value))
        Z3_get_numeral_uint(self->z3, value, &result);
    return result;
}
