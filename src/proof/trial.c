#include "proof/trial.h"

#include "semantics/facts.h"

#define MOST_INSTRUCTIONS 400000u
#define MOST_GIVEN_QUADWORDS 256u
#define STACK_ROOM 0x4000u
#define N_QUADWORDS (SPU_LOCAL_STORE_SIZE / SPU_QUAD_BYTES)

typedef struct {
    guint32 channel, value;
} Said;

typedef struct {
    SpuMachine *machine;
    const SpuSubject *version;
    GArray *said;
    guint32 end;       /* the instruction at which it has left, or SPU_NO_ADDRESS if it got nowhere */
    bool has_returned; /* or called something unknown: not stopped, nor run off the end */
    guint32 lowest;    /* of the stack that it has used */
    bool is_invalid;   /* it has used memory that differs between the programs for no fault of theirs */
    guint8 uses[N_QUADWORDS];
} Run;

enum { USE_SET = 1, USE_STORED = 2 };

guint32 spu_trial_first_free(const SpuProver *prover)
{
    guint32 end = MAX(prover->versions[SPU_OLD].program->end, prover->versions[SPU_NEW].program->end);
    return (end + 0xfff) & ~0xfffu;
}

guint32 spu_trial_end_of_free(void)
{
    return SPU_LOCAL_STORE_SIZE - STACK_ROOM;
}

bool spu_trial_is_free(const SpuProver *prover, guint32 address)
{
    return address >= spu_trial_first_free(prover) && address < spu_trial_end_of_free();
}

guint32 spu_trial_make_up(GRand *random)
{
    guint32 bits = g_rand_int(random);
    switch (g_rand_int_range(random, 0, 4)) {
    case 0:
        return bits % 32;
    case 1:
        return (bits & 0x83ffffffu) | 0x3c000000u;
    default:
        return bits;
    }
}

static SpuQuad quad_of(const SpuWords *value)
{
    return spu_quad_of_words(value->words[0], value->words[1], value->words[2], value->words[3]);
}

static void give_memory(Run *run, const SpuGiven *given)
{
    SpuQuad quad = quad_of(&given->value);
    spu_machine_write(run->machine, given->place, quad.bytes, sizeof quad.bytes);
    run->uses[given->place / SPU_QUAD_BYTES] = USE_SET;
}

static guint32 preferred(const Run *run, guint reg)
{
    return spu_quad_word(spu_machine_register(run->machine, reg), 0);
}

static void note_access(const SpuProver *prover, Run *run, const SpuInsn *insn, SpuProof *proof, GRand *filler)
{
    guint32 at = spu_machine_address(run->machine);
    SpuLinear form = spu_linear_address(insn, at);
    guint32 address = form.constant;
    for (guint i = 0; i < form.n_terms; i++)
        address += form.terms[i].factor * preferred(run, form.terms[i].reg);
    address = address % SPU_LOCAL_STORE_SIZE / SPU_QUAD_BYTES * SPU_QUAD_BYTES;
    guint8 *use = &run->uses[address / SPU_QUAD_BYTES];
    run->is_invalid |=
        form.n_terms &&
        (spu_program_is_code(run->version->program, address) ||
         (address < spu_trial_first_free(prover) && !spu_program_section_at(run->version->program, address)));
    run->is_invalid |= spu_program_word(run->version->program, at)->unknown_operand;
    if (insn->flags & SPU_IS_STORE) {
        *use |= USE_SET | USE_STORED;
        run->lowest = address >= spu_trial_end_of_free() ? MIN(run->lowest, address) : run->lowest;
    } else if (!*use && filler && spu_trial_is_free(prover, address) && proof->memory->len < MOST_GIVEN_QUADWORDS) {
        SpuGiven given = {.place = address};
        for (guint word = 0; word < SPU_QUAD_WORDS; word++)
            given.value.words[word] = spu_trial_make_up(filler);
        g_array_append_val(proof->memory, given);
        give_memory(run, &given);
    }
}

static bool leaves_for_unknown(const Run *run, guint32 at, const SpuInsn *insn)
{
    return (insn->flags & (SPU_IS_BRANCH | SPU_IS_CONDITIONAL | SPU_IS_INDIRECT)) == SPU_IS_BRANCH &&
           spu_program_word(run->version->program, at)->unknown_operand;
}

static void execute(SpuProver *prover, Run *run, SpuProof *proof, GRand *filler)
{
    SpuMachine *machine = run->machine;
    for (guint64 count = 1; count <= MOST_INSTRUCTIONS && !run->is_invalid; count++) {
        guint32 at = spu_machine_address(machine);
        SpuInsn insn = spu_machine_instruction(machine);
        run->has_returned = leaves_for_unknown(run, at, &insn);
        if (run->has_returned || insn.flags & SPU_IS_STOP || !spu_program_is_code(run->version->program, at)) {
            bool runs_off = at >= 4 && spu_program_is_code(run->version->program, at - 4);
            run->end = spu_program_is_code(run->version->program, at) || runs_off ? at : SPU_NO_ADDRESS;
            return;
        }
        if (insn.flags & (SPU_IS_LOAD | SPU_IS_STORE))
            note_access(prover, run, &insn, proof, filler);
        if (insn.flags & SPU_IS_CHANNEL) {
            Said said = {(guint32)insn.immediate << 8 | insn.op,
                         insn.write == SPU_NO_REGISTER ? preferred(run, insn.rt) : 0};
            g_array_append_val(run->said, said);
        }
        SpuStatus status = spu_machine_run(machine, &(SpuGoal){.instructions = count}, NULL);
        run->has_returned = status == SPU_STATUS_RETURNED || spu_machine_address(machine) == SPU_RETURN_ADDRESS;
        if (run->has_returned)
            run->end = at;
        if (run->has_returned || status != SPU_STATUS_PAUSED || (count % 4096 == 0 && spu_prover_must_stop(prover)))
            return;
    }
}

static Run *run_new(SpuProver *prover, guint version, guint32 entry, SpuProof *proof, GRand *filler)
{
    Run *run = g_new0(Run, 1);
    run->version = &prover->versions[version];
    run->machine = spu_machine_new(run->version->analysis->program, run->version->analysis->model.cpu, 0);
    run->said = g_array_new(FALSE, FALSE, sizeof(Said));
    run->end = SPU_NO_ADDRESS;
    run->lowest = SPU_STACK_TOP;
    spu_machine_set_register(run->machine, SPU_REGISTER_STACK, spu_trial_stack());
    for (guint i = 0; i < proof->registers->len; i++) {
        const SpuGiven *given = &g_array_index(proof->registers, SpuGiven, i);
        spu_machine_set_register(run->machine, given->place, quad_of(&given->value));
    }
    for (guint i = 0; i < proof->memory->len; i++)
        give_memory(run, &g_array_index(proof->memory, SpuGiven, i));
    spu_machine_jump(run->machine, entry);
    execute(prover, run, proof, filler);
    return run;
}

static void run_free(Run *run)
{
    spu_machine_free(run->machine);
    g_array_unref(run->said);
    g_free(run);
}

G_DEFINE_AUTOPTR_CLEANUP_FUNC(Run, run_free)

/* Where the programs' sections lie differently, a word that points into one says nothing. */
static bool is_moved_address(const Run *old, const Run *new, guint32 a, guint32 b)
{
    const SpuProgram *ours = old->version->program, *theirs = new->version->program;
    const SpuSection *section = spu_program_section_at(ours, a), *other = spu_program_section_at(theirs, b);
    if (!section || !other || ours->fixed_addresses || !g_str_equal(section->name, other->name))
        return false;
    if (!(section->flags & SPU_SECTION_CODE))
        return a - section->address == b - other->address;
    const SpuSymbol *label = spu_program_label_at(ours, a, 0), *same = spu_program_label_at(theirs, b, 0);
    return (label && same && g_str_equal(label->name, same->name) && (a || b) && ours->n_relocations) ||
           (spu_program_insn(ours, a - 4)->flags & spu_program_insn(theirs, b - 4)->flags & SPU_IS_CALL);
}

static char *spell(SpuQuad value)
{
    return spu_words_spell(&(SpuWords){
        {spu_quad_word(value, 0), spu_quad_word(value, 1), spu_quad_word(value, 2), spu_quad_word(value, 3)}});
}

/* Takes @name. */
static bool report(SpuProof *proof, char *name, char *before, char *after)
{
    g_free(proof->differs);
    g_free(proof->value_before);
    g_free(proof->value_after);
    proof->differs = name;
    proof->value_before = before;
    proof->value_after = after;
    return true;
}

static bool quads_differ(const Run *old, const Run *new, SpuQuad a, SpuQuad b)
{
    for (guint word = 0; word < SPU_QUAD_WORDS; word++)
        if (spu_quad_word(a, word) != spu_quad_word(b, word) &&
            !is_moved_address(old, new, spu_quad_word(a, word), spu_quad_word(b, word)))
            return true;
    return false;
}

static bool registers_differ(const Run *old, const Run *new, SpuProof *proof)
{
    SpuRegisters live = (old->has_returned ? spu_subject_live_leaving : spu_subject_live)(old->version, old->end);
    for (guint reg = 0; reg < SPU_N_REGISTERS; reg++) {
        SpuQuad a = spu_machine_register(old->machine, reg), b = spu_machine_register(new->machine, reg);
        if (spu_registers_has(live, reg) && quads_differ(old, new, a, b))
            return report(proof, g_strdup_printf("$%u", reg), spell(a), spell(b));
    }
    return false;
}

/* Where the new program has what the old one has at @address. */
static guint32 counterpart(const Run *old, const Run *new, guint32 address)
{
    const SpuSection *section = spu_program_section_at(old->version->program, address);
    const SpuProgram *theirs = new->version->program;
    for (guint i = 0; section && !(section->flags & SPU_SECTION_CODE) && i < theirs->n_sections; i++)
        if (g_str_equal(theirs->sections[i].name, section->name) &&
            (theirs->sections[i].address - section->address) % SPU_QUAD_BYTES == 0)
            return (address - section->address + theirs->sections[i].address) % SPU_LOCAL_STORE_SIZE;
    return SPU_NO_ADDRESS;
}

static bool memory_differs(const SpuProver *prover, const Run *old, const Run *new, SpuProof *proof)
{
    /* A callee's frame is gone once it has returned, and may never have been made in the other program. */
    guint32 stack = preferred(old, SPU_REGISTER_STACK);
    for (guint32 address = 0; address < SPU_LOCAL_STORE_SIZE; address += SPU_QUAD_BYTES) {
        guint32 other = address < spu_trial_first_free(prover) ? counterpart(old, new, address) : address;
        if (other == SPU_NO_ADDRESS || (address >= spu_trial_end_of_free() && address <= stack + SPU_QUAD_BYTES) ||
            !((old->uses[address / SPU_QUAD_BYTES] | new->uses[other / SPU_QUAD_BYTES]) & USE_STORED))
            continue;
        SpuQuad a, b;
        spu_machine_read(old->machine, address, a.bytes, sizeof a.bytes);
        spu_machine_read(new->machine, other, b.bytes, sizeof b.bytes);
        if (quads_differ(old, new, a, b))
            return report(proof, g_strdup_printf("memory at 0x%x", address), spell(a), spell(b));
    }
    return false;
}

static char *spell_said(const Run *run, guint index)
{
    if (index == run->said->len)
        return g_strdup("-");
    const Said *said = &g_array_index(run->said, Said, index);
    SpuOp op = said->channel & 0xff;
    return spu_ops[op].flags & SPU_IS_WRITES
               ? g_strdup_printf("%s $ch%u", spu_ops[op].mnemonic, said->channel >> 8)
               : g_strdup_printf("%s $ch%u,0x%x", spu_ops[op].mnemonic, said->channel >> 8, said->value);
}

static bool channels_differ(const Run *old, const Run *new, SpuProof *proof)
{
    guint common = MIN(old->said->len, new->said->len), same = 0;
    for (; same < common; same++) {
        const Said *a = &g_array_index(old->said, Said, same), *b = &g_array_index(new->said, Said, same);
        if (a->channel != b->channel || (a->value != b->value && !is_moved_address(old, new, a->value, b->value)))
            break;
    }
    const Run *shorter = old->said->len < new->said->len ? old : new;
    if (same == common && (old->said->len == new->said->len || shorter->end == SPU_NO_ADDRESS))
        return false;
    return report(proof, g_strdup("channels"), spell_said(old, same), spell_said(new, same));
}

static char *spell_end(const Run *run)
{
    const SpuRelocation *relocation = spu_subject_relocation(run->version, run->end);
    const SpuInsn *insn = spu_program_insn(run->version->program, run->end);
    if (!spu_program_is_code(run->version->program, run->end))
        return g_strdup("-");
    if (insn->flags & SPU_IS_STOP)
        return g_strdup_printf("stop 0x%x", insn->immediate);
    return relocation ? g_strdup(run->version->program->symbols[relocation->symbol].name) : g_strdup("bi $0");
}

bool spu_trial_tells_apart(SpuProver *prover, SpuPair entry, SpuProof *proof, GRand *filler)
{
    g_autoptr(Run) old = run_new(prover, SPU_OLD, entry.at[SPU_OLD], proof, filler);
    if (old->is_invalid)
        return false;
    g_autoptr(Run) new = run_new(prover, SPU_NEW, entry.at[SPU_NEW], proof, NULL);
    if (new->is_invalid)
        return false;
    if (channels_differ(old, new, proof))
        return true;
    if (old->end == SPU_NO_ADDRESS || new->end == SPU_NO_ADDRESS)
        return false;
    g_autofree char *old_end = spell_end(old), *new_end = spell_end(new);
    if (!g_str_equal(old_end, new_end))
        return report(proof, g_strdup("exit"), g_steal_pointer(&old_end), g_steal_pointer(&new_end));
    if (registers_differ(old, new, proof) || memory_differs(prover, old, new, proof))
        return true;
    SpuQuad a = spu_machine_fpscr(old->machine), b = spu_machine_fpscr(new->machine);
    return !prover->ignores_flags && memcmp(&a, &b, sizeof a) != 0 &&
           report(proof, g_strdup("FPSCR"), spell(a), spell(b));
}
