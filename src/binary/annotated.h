/* Source with something before each line: a listing of GNU as, or spu_timing's chart. */
#pragma once
#include <glib.h>

/* The source without those margins, or NULL if @text is neither. */
GBytes *spu_annotated_to_source(GBytes *text);
