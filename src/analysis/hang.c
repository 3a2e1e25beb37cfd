#include "analysis/hang.h"

static bool ends_run(const SpuProgram *program, guint32 address, guint32 target)
{
    guint32 flags = spu_program_insn(program, address)->flags;
    return !spu_program_is_code(program, address + 4) ||
           (flags & SPU_IS_BRANCH && (!(flags & SPU_IS_CONDITIONAL) || spu_program_target(program, address) == target));
}

SpuHintedRun spu_hinted_run(const SpuProgram *program, guint32 target)
{
    SpuHintedRun run = {false, target, SPU_NO_ADDRESS, SPU_NO_ADDRESS};
    for (guint index = 0; index < SPU_HANG_RUN - 1; index++, run.last += 4) {
        if (ends_run(program, run.last, target))
            return run;
        if (spu_program_insn(program, run.last)->op != SPU_OP_HBRP)
            continue;
        if (run.first_guard == SPU_NO_ADDRESS && index <= SPU_FIRST_GUARD_WITHIN)
            run.first_guard = run.last;
        else if (run.second_guard == SPU_NO_ADDRESS && index <= SPU_SECOND_GUARD_WITHIN)
            run.second_guard = run.last;
    }
    run.can_hang = true;
    return run;
}
