#include "analysis/hang.h"

static const SpuInsn *read_program(gconstpointer program, guint32 address, guint32 *target)
{
    *target = spu_program_target(program, address);
    return spu_program_is_code(program, address) ? spu_program_insn(program, address) : NULL;
}

SpuHintedRun spu_hinted_run(const SpuProgram *program, guint32 target)
{
    return spu_hinted_run_of(read_program, program, target);
}

SpuHintedRun spu_hinted_run_of(SpuCodeReader read, gconstpointer code, guint32 target)
{
    SpuHintedRun run = {false, target, SPU_NO_ADDRESS, SPU_NO_ADDRESS};
    for (guint index = 0; index < SPU_HANG_RUN - 1; index++, run.last += 4) {
        guint32 to, unused;
        const SpuInsn *insn = read(code, run.last, &to);
        if (!insn || !read(code, run.last + 4, &unused) ||
            (insn->flags & SPU_IS_BRANCH && (!(insn->flags & SPU_IS_CONDITIONAL) || to == target)))
            return run;
        if (insn->op != SPU_OP_HBRP)
            continue;
        if (run.first_guard == SPU_NO_ADDRESS && index <= SPU_FIRST_GUARD_WITHIN)
            run.first_guard = run.last;
        else if (run.second_guard == SPU_NO_ADDRESS && index <= SPU_SECOND_GUARD_WITHIN)
            run.second_guard = run.last;
    }
    run.can_hang = true;
    return run;
}
