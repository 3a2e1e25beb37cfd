/* Where the bytes of a result come from. */
#pragma once
#include "sim/machine.h"

/* For the current instruction of @machine, if it is a shuffle or moves a quadword by bytes. A source is a byte of ra
 * from 0, or of rb from 16; or SPU_NONE for a constant. Returns how many registers supply bytes, or 0. */
guint spu_trace_bytes(const SpuMachine *machine, gint8 sources[SPU_QUAD_BYTES]);
