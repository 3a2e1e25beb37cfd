/* Adds a segment to an executable, which may lie inside a PPU object. Nothing that it had moves in local store. */
#pragma once
#include "binary/images.h"
#include "program/program.h"

/* Whether the image at @offset is the whole of @bytes, or ends a section of an object that is yet to be linked. */
bool spu_image_can_grow(GBytes *bytes, gsize offset, gsize size);
/* @bytes with the sections of @program from the index @first on, which follow all others. */
GBytes *spu_image_grow(GBytes *bytes, gsize offset, gsize size, const SpuProgram *program, guint first,
                       const char *path, SpuMessages *messages);
