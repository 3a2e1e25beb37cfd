#include "disasm/code-map.h"

#include "analysis/flow.h"
#include "disasm/likelihood.h"
#include "isa/registers.h"

#define N_WORDS (SPU_LOCAL_STORE_SIZE / 4)
#define TABLE_REACH 0x4000 /* bytes between a jump, the instruction that names its table, and its cases */

/* The likelihood that a straight run needs. */
enum {
    NEEDED_IF_REACHED = -8,
    NEEDED_NEXT_TO_CODE = 3,
    NEEDED_ALONE = 20,
    LEAST_TO_START_ASKEW = 6, /* of the first word alone: functions start on a pair */
    IMPOSSIBLE = -1000000,
};

typedef struct {
    guint32 address;
    bool is_certain; /* the file or the user says that it is code */
} Lead;

typedef struct {
    int likelihood;
    int of_run;        /* summed from here to the end of the straight run */
    guint32 next_jump; /* the first jump through a register from here on, or SPU_NO_ADDRESS */
} Evidence;

typedef struct {
    const SpuProgram *program;
    SpuMappedWord *map;
    Evidence *evidence; /* as many as the Program's words */
    GArray *leads;
    GArray *doubts; /* Lead: where a call may never return to. They wait until all else is known. */
} Explorer;

static bool is_in_code_section(const Explorer *self, guint32 address)
{
    return address % 4 == 0 && spu_program_word(self->program, address)->kind != SPU_WORD_OUTSIDE;
}

static bool is_open(const Explorer *self, guint32 address)
{
    return is_in_code_section(self, address) && self->map[address / 4].role <= SPU_ROLE_LOADED &&
           spu_program_insn(self->program, address)->op != SPU_OP_INVALID;
}

static bool is_likely(const Explorer *self, guint32 address)
{
    return is_in_code_section(self, address) &&
           (self->map[address / 4].role == SPU_ROLE_CODE ||
            (is_open(self, address) && spu_program_insn(self->program, address)->word != 0 &&
             self->evidence[address / 4].of_run >= NEEDED_IF_REACHED));
}

static bool ends_run(const Explorer *self, guint32 address)
{
    const SpuInsn *insn = spu_program_insn(self->program, address);
    return spu_ends_flow(insn) || insn->flags & SPU_IS_CALL || !is_in_code_section(self, address + 4) ||
           self->map[address / 4 + 1].role == SPU_ROLE_DATA || spu_program_label_at(self->program, address + 4, 0);
}

static void weigh_words(Explorer *self)
{
    self->evidence[self->program->n_words].next_jump = SPU_NO_ADDRESS;
    for (guint i = self->program->n_words; i-- > 0;) {
        const SpuInsn *insn = spu_program_insn(self->program, 4 * i);
        Evidence *evidence = &self->evidence[i];
        bool jumps = insn->flags & SPU_IS_INDIRECT && !(insn->flags & SPU_IS_CALL) && insn->ra != SPU_REGISTER_LINK;
        evidence->next_jump = jumps && spu_insn_is_canonical(insn) ? 4 * i : evidence[1].next_jump;
        evidence->likelihood = is_open(self, 4 * i) ? spu_code_likelihood(self->program, 4 * i) : IMPOSSIBLE;
        evidence->of_run = MAX(evidence->likelihood + (ends_run(self, 4 * i) ? 0 : evidence[1].of_run), IMPOSSIBLE);
    }
}

static void add_lead(Explorer *self, Lead lead)
{
    if (is_open(self, lead.address))
        g_array_append_val(self->leads, lead);
}

static void suspect(Explorer *self, guint32 address)
{
    if (is_likely(self, address))
        add_lead(self, (Lead){.address = address});
}

guint32 spu_loaded_address(const SpuProgram *program, guint32 address)
{
    const SpuWord *word = spu_program_word(program, address);
    guint n_relocations;
    if (word->insn.op != SPU_OP_ILA || word->unknown_operand)
        return SPU_NO_ADDRESS;
    /* Compilers load small numbers with il. */
    bool may_be_address = spu_program_relocations_at(program, address, &n_relocations) ||
                          (program->fixed_addresses && word->insn.immediate != 0);
    return may_be_address && spu_program_section_at(program, word->insn.immediate) ? (guint32)word->insn.immediate
                                                                                   : SPU_NO_ADDRESS;
}

static bool is_case(const Explorer *self, guint32 target, guint32 jump)
{
    return target != 0 && MAX(target, jump) - MIN(target, jump) < TABLE_REACH && is_likely(self, target);
}

/* Claims the entries from @table on, for as long as they lead to code near @jump. */
static void read_table(Explorer *self, guint32 table, guint32 jump, SpuRole role)
{
    const SpuSection *section = spu_program_section_at(self->program, table);
    for (guint32 at = table; section && at + 4 <= section->address + section->size; at += 4) {
        guint n_relocations;
        guint32 entry = spu_read_word(self->program->image + at);
        guint32 target = role == SPU_ROLE_OFFSET ? table + entry : entry;
        if (self->map[at / 4].role > SPU_ROLE_DATA || entry == 0 || !is_case(self, target, jump) ||
            spu_program_relocations_at(self->program, at, &n_relocations) ||
            (role == SPU_ROLE_OFFSET && spu_program_section_at(self->program, target) != section))
            break;
        self->map[at / 4] = (SpuMappedWord){.role = role, .table = table};
        self->map[target / 4].is_jumped_to = true;
        suspect(self, target);
    }
}

/* Read the wrong way, a table's entries seldom point to where the flow before them has ended. */
static int count_heads(const Explorer *self, guint32 table, guint32 base, guint32 jump)
{
    int count = 0;
    for (guint32 at = table; at < SPU_LOCAL_STORE_SIZE && at - table < 64; at += 4) {
        guint32 target = base + spu_read_word(self->program->image + at);
        if (!is_case(self, target, jump))
            break;
        count += 1 + 2 * spu_ends_flow(spu_program_insn(self->program, target - 4));
    }
    return count;
}

static void try_table(Explorer *self, guint32 table, guint32 named_at)
{
    guint32 jump = self->evidence[named_at / 4].next_jump;
    if (table % 4 != 0 || table >= SPU_LOCAL_STORE_SIZE || self->map[table / 4].role > SPU_ROLE_DATA ||
        jump - named_at >= TABLE_REACH)
        return;
    bool is_absolute =
        self->program->fixed_addresses && count_heads(self, table, 0, jump) >= count_heads(self, table, table, jump);
    read_table(self, table, jump, is_absolute ? SPU_ROLE_ADDRESS : SPU_ROLE_OFFSET);
}

static void note_access(Explorer *self, guint32 quadword)
{
    for (guint32 at = quadword; at < quadword + 16; at += 4)
        self->map[at / 4].role = MAX(self->map[at / 4].role, SPU_ROLE_LOADED);
}

static void follow_operands(Explorer *self, guint32 address, bool is_certain)
{
    const SpuInsn *insn = spu_program_insn(self->program, address);
    guint32 target = spu_program_target(self->program, address);
    guint32 loaded = spu_loaded_address(self->program, address);
    if (loaded != SPU_NO_ADDRESS) {
        try_table(self, loaded, address);
        if (is_likely(self, loaded) && self->evidence[loaded / 4].of_run >= NEEDED_NEXT_TO_CODE)
            suspect(self, loaded);
    } else if (insn->op == SPU_OP_BI && self->evidence[address / 4].next_jump == address) {
        try_table(self, address + 4, address);
    } else if (target != SPU_NO_ADDRESS && insn->flags & (SPU_IS_LOAD | SPU_IS_STORE)) {
        note_access(self, target & ~15u);
    } else if (target != SPU_NO_ADDRESS && insn->flags & SPU_IS_BRANCH) {
        bool calls = insn->flags & SPU_IS_CALL && target != address + 4;
        self->map[target / 4].is_called |= calls;
        self->map[target / 4].is_jumped_to |= !calls;
        /* A call may be to an overlay's buffer, which now holds anything. */
        if (is_certain && !calls)
            add_lead(self, (Lead){target, true});
        else if (is_likely(self, target))
            add_lead(self, (Lead){target, is_certain});
    }
}

static bool is_unclaimed(const Explorer *self, guint32 address)
{
    return is_open(self, address) && self->map[address / 4].role == SPU_ROLE_UNKNOWN;
}

static void skip_literal(Explorer *self, Lead literal, guint32 resumed)
{
    for (guint32 at = literal.address; at < resumed && is_in_code_section(self, at); at += 4)
        self->map[at / 4].role = MAX(self->map[at / 4].role, SPU_ROLE_DATA);
    if (is_in_code_section(self, resumed))
        self->map[resumed / 4].is_jumped_to = true;
    add_lead(self, (Lead){resumed, literal.is_certain});
}

static void follow_run(Explorer *self, Lead lead)
{
    guint32 at = lead.address;
    for (; lead.is_certain ? is_open(self, at) : is_unclaimed(self, at); at += 4) {
        const SpuInsn *insn = spu_program_insn(self->program, at);
        self->map[at / 4].role = SPU_ROLE_CODE;
        follow_operands(self, at, lead.is_certain);
        if (!ends_run(self, at))
            continue;
        Lead next = {at + 4, lead.is_certain};
        if (lead.is_certain && !(insn->flags & (SPU_IS_CALL | SPU_IS_STOP)) && !spu_ends_flow(insn))
            add_lead(self, next);
        else if (spu_resume_address(self->program, at) != next.address)
            skip_literal(self, next, spu_resume_address(self->program, at));
        else if (spu_falls_through(self->program, at))
            g_array_append_val(self->doubts, next);
        return;
    }
}

/* Only the words that are still unclaimed speak for a run: data may lie just ahead of real code. */
static bool goes_on(const Explorer *self, guint32 address)
{
    int likelihood = 0;
    guint32 at = address;
    for (bool has_ended = false; !has_ended && is_unclaimed(self, at); at += 4) {
        likelihood += self->evidence[at / 4].likelihood;
        has_ended = ends_run(self, at);
    }
    if (at == address || (!ends_run(self, at - 4) && self->map[at / 4].role != SPU_ROLE_CODE))
        return false;
    bool follows_stop = spu_program_insn(self->program, address - 4)->flags & SPU_IS_STOP;
    return likelihood >= (follows_stop ? NEEDED_NEXT_TO_CODE : NEEDED_IF_REACHED);
}

static Lead pop(GArray *leads)
{
    Lead lead = g_array_index(leads, Lead, leads->len - 1);
    g_array_set_size(leads, leads->len - 1);
    return lead;
}

static void follow_leads(Explorer *self)
{
    while (self->leads->len + self->doubts->len > 0) {
        bool is_doubted = self->leads->len == 0;
        Lead lead = pop(is_doubted ? self->doubts : self->leads);
        if (!is_doubted || goes_on(self, lead.address))
            follow_run(self, lead);
    }
}

static void set_data(Explorer *self, guint32 first, guint64 end)
{
    for (guint32 at = first & ~3u; at < MIN(end, SPU_LOCAL_STORE_SIZE); at += 4)
        self->map[at / 4].role = SPU_ROLE_DATA;
}

static bool holds_address(const SpuRelocation *relocation)
{
    return relocation->type == SPU_RELOCATION_ADDR32 || relocation->type == SPU_RELOCATION_REL32;
}

static void set_known_data(Explorer *self)
{
    const SpuProgram *program = self->program;
    guint32 covered = 0;
    for (guint32 at = 0; at < 4 * program->n_words; at += 4) {
        const SpuSymbol *label;
        for (guint nth = 0; (label = spu_program_label_at(program, at, nth)); nth++)
            if (label->flags & SPU_SYMBOL_OBJECT)
                covered = MAX(covered, at + CLAMP(label->size, 1, SPU_LOCAL_STORE_SIZE));
        if (spu_program_word(program, at)->kind == SPU_WORD_DATA || (at < covered && !spu_program_is_code(program, at)))
            self->map[at / 4].role = SPU_ROLE_DATA;
    }
    for (guint i = 0; i < program->n_relocations; i++)
        if (holds_address(&program->relocations[i]))
            set_data(self, program->relocations[i].offset, program->relocations[i].offset + 4);
}

static void apply_marks(Explorer *self, const SpuMark *marks, guint n_marks)
{
    for (guint i = 0; i < n_marks; i++)
        for (guint32 at = marks[i].first & ~3u; at <= MIN(marks[i].last, SPU_ADDRESS_MASK); at += 4)
            self->map[at / 4].role = marks[i].is_code ? SPU_ROLE_UNKNOWN : SPU_ROLE_DATA;
}

static void follow_certainties(Explorer *self, const SpuMark *marks, guint n_marks)
{
    const SpuProgram *program = self->program;
    for (guint i = 0; i < n_marks; i++)
        for (guint32 at = marks[i].first & ~3u; marks[i].is_code && at <= MIN(marks[i].last, SPU_ADDRESS_MASK); at += 4)
            add_lead(self, (Lead){at, true});
    for (guint32 at = 0; at < 4 * program->n_words; at += 4)
        if (spu_program_is_code(program, at))
            add_lead(self, (Lead){at, true});
    for (guint i = 0; i < program->n_symbols; i++)
        if (program->symbols[i].section >= 0 && program->symbols[i].flags & SPU_SYMBOL_FUNCTION)
            add_lead(self, (Lead){program->symbols[i].value, true});
    follow_leads(self);
}

/* An emulator's capture may give any entry, and a label may be that of a table. */
static void follow_suspicions(Explorer *self)
{
    const SpuProgram *program = self->program;
    suspect(self, program->entry);
    for (guint i = 0; i < program->n_sections; i++)
        if (!(program->sections[i].flags & SPU_SECTION_FIXED))
            suspect(self, program->sections[i].address);
    for (guint32 at = 0; at < 4 * program->n_words; at += 4)
        if (spu_program_label_at(program, at, 0))
            suspect(self, at);
    for (guint i = 0; i < program->n_relocations; i++) {
        const SpuSymbol *symbol = &program->symbols[program->relocations[i].symbol];
        guint32 target = symbol->value + (guint32)program->relocations[i].addend;
        if (holds_address(&program->relocations[i]) && symbol->section >= 0 && is_likely(self, target)) {
            self->map[target / 4].is_jumped_to |= is_in_code_section(self, program->relocations[i].offset & ~3u);
            suspect(self, target);
        }
    }
    follow_leads(self);
}

static bool branches_into_code(const Explorer *self, guint32 address)
{
    guint32 target = spu_program_target(self->program, address);
    guint32 next = target == SPU_NO_ADDRESS ? address + 4 : target;
    return spu_program_insn(self->program, address)->flags & SPU_IS_BRANCH &&
           self->evidence[address / 4].likelihood > 0 && self->map[next / 4].role == SPU_ROLE_CODE;
}

/* Unclaimed words, of which the likeliest end begins at @start. */
typedef struct {
    guint32 first, start, end;
    int whole, best; /* the likelihoods from @first and from @start */
    bool is_next_to_code;
} Stretch;

static bool claim_stretch(Explorer *self, Stretch stretch)
{
    /* A function's first instructions say little, so a clean edge is a better sign of its start. */
    bool has_clean_edge = stretch.is_next_to_code || spu_program_insn(self->program, stretch.first - 4)->word == 0;
    if (has_clean_edge && stretch.whole - stretch.best >= NEEDED_IF_REACHED) {
        stretch.start = stretch.first;
        stretch.best = stretch.whole;
    } else if (stretch.start % 8 != 0 && self->evidence[stretch.start / 4].likelihood < LEAST_TO_START_ASKEW) {
        stretch.start += 4;
    }
    bool is_attached =
        (stretch.is_next_to_code && stretch.start == stretch.first) || branches_into_code(self, stretch.end - 4);
    if (stretch.best < (is_attached ? NEEDED_NEXT_TO_CODE : NEEDED_ALONE))
        return false;
    for (guint32 at = stretch.start; at < stretch.end; at += 4)
        add_lead(self, (Lead){.address = at});
    follow_leads(self);
    return true;
}

/* Reads on from @first until the flow ends, or there is enough to call it code. Returns the address after that. */
static guint32 guess_stretch(Explorer *self, guint32 first, bool is_next_to_code)
{
    Stretch stretch = {first, first, first, 0, 0, is_next_to_code};
    while (is_unclaimed(self, stretch.end)) {
        const SpuInsn *insn = spu_program_insn(self->program, stretch.end);
        if (stretch.best <= 0) {
            stretch.start = stretch.end;
            stretch.best = 0;
        }
        stretch.best += self->evidence[stretch.end / 4].likelihood;
        stretch.whole += self->evidence[stretch.end / 4].likelihood;
        stretch.end += 4;
        bool is_complete = spu_ends_flow(insn) || insn->flags & SPU_IS_CALL || !is_in_code_section(self, stretch.end) ||
                           self->map[stretch.end / 4].role == SPU_ROLE_CODE;
        if ((is_complete && claim_stretch(self, stretch)) || spu_ends_flow(insn))
            break;
    }
    return stretch.end;
}

static void guess_the_rest(Explorer *self)
{
    bool is_next_to_code = true;
    for (guint32 at = 0; at < 4 * self->program->n_words;) {
        const SpuInsn *insn = spu_program_insn(self->program, at);
        bool pads = insn->word == spu_padding_word(at) && self->map[MAX(at, 4) / 4 - 1].role == SPU_ROLE_CODE;
        if (pads && is_unclaimed(self, at))
            self->map[at / 4].role = SPU_ROLE_CODE;
        at = is_unclaimed(self, at) && insn->word != 0 ? guess_stretch(self, at, is_next_to_code) : at + 4;
        is_next_to_code = self->map[at / 4 - 1].role >= SPU_ROLE_DATA || !is_in_code_section(self, at - 4) ||
                          (at % 16 != 4 && is_next_to_code && spu_program_insn(self->program, at - 4)->word == 0);
    }
}

SpuMappedWord *spu_code_map_new(const SpuProgram *program, const SpuMark *marks, guint n_marks)
{
    g_autofree Evidence *evidence = g_new0(Evidence, program->n_words + 1);
    g_autoptr(GArray) leads = g_array_new(FALSE, FALSE, sizeof(Lead));
    g_autoptr(GArray) doubts = g_array_new(FALSE, FALSE, sizeof(Lead));
    Explorer self = {program, g_new0(SpuMappedWord, N_WORDS + 1), evidence, leads, doubts};
    set_known_data(&self);
    apply_marks(&self, marks, n_marks);
    weigh_words(&self);
    follow_certainties(&self, marks, n_marks);
    follow_suspicions(&self);
    /* What the first sweep finds vouches for the code that leads to it. */
    guess_the_rest(&self);
    guess_the_rest(&self);
    return self.map;
}
