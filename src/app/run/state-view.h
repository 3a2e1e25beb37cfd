/* A machine's registers, and a window on its local store. */
#pragma once
#include "sim/machine.h"

#include <adwaita.h>

#define SPU_TYPE_STATE_VIEW (spu_state_view_get_type())
G_DECLARE_FINAL_TYPE(SpuStateView, spu_state_view, SPU, STATE_VIEW, AdwBin)

/* Copies what @machine holds. With @marks_changes, what differs from the state shown before is bold. */
void spu_state_view_show(SpuStateView *self, const SpuMachine *machine, bool marks_changes);
