/* Memory as people read them. */
#pragma once
#include "sim/typed.h"

/* A line for each quadword of @bytes: its address, its values of @type, and beside hexadecimal ones the characters. */
void spu_bytes_print(GBytes *bytes, guint64 address, SpuDataType type, GString *out);
