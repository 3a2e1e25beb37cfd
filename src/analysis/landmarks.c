/* Where control can enter, and where it can go on. */
#include "analysis/flow-private.h"

#define STOP_EXIT 0x2000 /* with the status in the low byte */
#define STOP_GROUP_EXIT 0x101
#define STOP_THREAD_EXIT 0x102

static bool ends_program(const SpuInsn *insn)
{
    return insn->op == SPU_OP_STOP && ((insn->immediate & ~0xff) == STOP_EXIT || insn->immediate == STOP_GROUP_EXIT ||
                                       insn->immediate == STOP_THREAD_EXIT);
}

bool spu_falls_through(const SpuProgram *program, guint32 address)
{
    const SpuInsn *insn = spu_program_insn(program, address);
    return (insn->flags & (SPU_IS_BRANCH | SPU_IS_CONDITIONAL | SPU_IS_CALL)) != SPU_IS_BRANCH && !ends_program(insn);
}

bool spu_is_call(const SpuProgram *program, guint32 address)
{
    return spu_program_insn(program, address)->flags & SPU_IS_CALL &&
           spu_program_target(program, address) != address + 4;
}

guint32 spu_callee(const SpuProgram *program, guint32 address)
{
    guint32 target = spu_is_call(program, address) ? spu_program_target(program, address) : SPU_NO_ADDRESS;
    return spu_program_is_code(program, target) ? target : SPU_NO_ADDRESS;
}

static void mark(const SpuProgram *program, SpuLandmark *landmarks, guint32 address, guint flags)
{
    if (spu_program_is_code(program, address))
        landmarks[address / 4].flags |= SPU_LANDMARK_LEADER | flags;
}

static void mark_branches(const SpuProgram *program, SpuLandmark *landmarks)
{
    for (guint32 at = 0; at < 4 * program->n_words; at += 4) {
        const SpuInsn *insn = spu_program_insn(program, at);
        if (!spu_program_is_code(program, at) || insn->flags & (SPU_IS_BRANCH | SPU_IS_STOP))
            mark(program, landmarks, at + 4, 0);
        if (spu_program_is_code(program, at) && insn->flags & (SPU_IS_CALL | SPU_IS_STOP) &&
            spu_resume_address(program, at) != at + 4)
            mark(program, landmarks, spu_resume_address(program, at), SPU_LANDMARK_RESUMED);
        if (!spu_program_is_code(program, at) || !(insn->flags & SPU_IS_BRANCH))
            continue;
        guint32 target = spu_program_target(program, at);
        if (spu_is_call(program, at)) {
            mark(program, landmarks, target, SPU_LANDMARK_FUNCTION | SPU_LANDMARK_ENTRY);
        } else if (spu_program_is_code(program, target)) {
            mark(program, landmarks, target, 0);
            landmarks[target / 4].lowest_source = MIN(landmarks[target / 4].lowest_source, at);
            landmarks[target / 4].highest_source = at;
        }
    }
}

static void mark_symbols(const SpuProgram *program, SpuLandmark *landmarks)
{
    for (guint i = 0; i < program->n_symbols; i++) {
        const SpuSymbol *symbol = &program->symbols[i];
        if (symbol->section < 0 ||
            spu_program_section_at(program, symbol->value) != &program->sections[symbol->section])
            continue;
        if (symbol->flags & (SPU_SYMBOL_GLOBAL | SPU_SYMBOL_WEAK | SPU_SYMBOL_FUNCTION))
            mark(program, landmarks, symbol->value, SPU_LANDMARK_FUNCTION | SPU_LANDMARK_ENTRY);
        if (symbol->flags & SPU_SYMBOL_FUNCTION)
            mark(program, landmarks, symbol->value, SPU_LANDMARK_DECLARED_START);
        if (symbol->flags & SPU_SYMBOL_MEASURED)
            mark(program, landmarks, symbol->value, SPU_LANDMARK_ADDRESS_TAKEN);
    }
}

static void mark_taken_addresses(const SpuProgram *program, SpuLandmark *landmarks)
{
    for (guint i = 0; i < program->n_relocations; i++) {
        const SpuRelocation *relocation = &program->relocations[i];
        const SpuSymbol *symbol = &program->symbols[relocation->symbol];
        bool steers = spu_program_is_code(program, relocation->offset) &&
                      spu_program_insn(program, relocation->offset)->flags & (SPU_IS_BRANCH | SPU_IS_HINT);
        /* "label+8" counts from a place that instructions must not cross either. */
        if (symbol->section >= 0 && relocation->addend && !(symbol->flags & SPU_SYMBOL_ANONYMOUS))
            mark(program, landmarks, symbol->value, 0);
        if (symbol->section < 0 || steers || !(program->sections[symbol->section].flags & SPU_SECTION_CODE))
            continue;
        mark(program, landmarks, symbol->value + (guint32)relocation->addend,
             symbol->flags & SPU_SYMBOL_ANONYMOUS ? 0 : SPU_LANDMARK_ADDRESS_TAKEN);
    }
}

/* The first code of each section, and a labelled block that nothing in the file leads to. */
static void mark_undeclared_functions(const SpuProgram *program, SpuLandmark *landmarks)
{
    const SpuSection *section = NULL;
    for (guint32 at = 0; at < 4 * program->n_words; at += 4) {
        if (!spu_program_is_code(program, at))
            continue;
        if (!section || at >= section->address + section->size) {
            section = spu_program_section_at(program, at);
            mark(program, landmarks, at, SPU_LANDMARK_FUNCTION);
        } else if (landmarks[at / 4].flags == SPU_LANDMARK_LEADER &&
                   landmarks[at / 4].lowest_source == SPU_NO_ADDRESS &&
                   !(spu_program_is_code(program, at - 4) && spu_falls_through(program, at - 4)) &&
                   spu_program_label_at(program, at, 0)) {
            mark(program, landmarks, at, SPU_LANDMARK_FUNCTION);
        }
    }
}

SpuLandmark *spu_landmarks_find(const SpuProgram *program)
{
    SpuLandmark *landmarks = g_new(SpuLandmark, program->n_words + 1);
    for (guint i = 0; i <= program->n_words; i++)
        landmarks[i] = (SpuLandmark){.lowest_source = SPU_NO_ADDRESS};
    mark(program, landmarks, program->entry, SPU_LANDMARK_FUNCTION | SPU_LANDMARK_ENTRY);
    mark_branches(program, landmarks);
    mark_symbols(program, landmarks);
    mark_taken_addresses(program, landmarks);
    mark_undeclared_functions(program, landmarks);
    return landmarks;
}
