/* The instruction under the diagram's cursor, explained. It hides while there is none. */
#pragma once
#include "app/diagram/canvas.h"

#include <adwaita.h>

#define SPU_TYPE_INSTRUCTION_VIEW (spu_instruction_view_get_type())
G_DECLARE_FINAL_TYPE(SpuInstructionView, spu_instruction_view, SPU, INSTRUCTION_VIEW, AdwBin)

/* Call once. */
void spu_instruction_view_follow(SpuInstructionView *self, SpuCanvas *canvas);
