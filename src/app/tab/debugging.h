/* The commands that run a tab's program. The window calls each only when it applies. */
#pragma once
#include "app/tab/tab.h"

/* From the start, or on from a pause. */
void spu_tab_run(SpuTab *self);
void spu_tab_restart(SpuTab *self);
void spu_tab_pause(SpuTab *self);
void spu_tab_stop(SpuTab *self);
void spu_tab_step_into(SpuTab *self);
void spu_tab_step_over(SpuTab *self);
void spu_tab_step_out(SpuTab *self);
void spu_tab_step_back(SpuTab *self);
void spu_tab_continue_back(SpuTab *self);
/* To the picked instruction. */
void spu_tab_run_to_line(SpuTab *self);
/* At the source's cursor if that has the focus, else at the picked instruction. */
void spu_tab_toggle_breakpoint(SpuTab *self);
