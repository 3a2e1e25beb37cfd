/* Bytes of registers and memory, read as the values of a type. */
#pragma once
#include <glib.h>
#include <stdbool.h>

typedef enum {
    SPU_AS_BYTES, /* these three are hexadecimal */
    SPU_AS_HALFWORDS,
    SPU_AS_WORDS,
    SPU_AS_U8,
    SPU_AS_U16,
    SPU_AS_U32,
    SPU_AS_U64,
    SPU_AS_S8,
    SPU_AS_S16,
    SPU_AS_S32,
    SPU_AS_S64,
    SPU_AS_FLOATS,
    SPU_AS_DOUBLES,
    SPU_AS_TEXT,
    SPU_N_DATA_TYPES,
} SpuDataType;

/* As in "f32". */
const char *spu_data_type_key(SpuDataType type);
/* SPU_N_DATA_TYPES if there is none. */
SpuDataType spu_data_type_find(const char *key);
guint spu_data_type_size(SpuDataType type);
/* The most characters that a value takes. */
guint spu_data_type_width(SpuDataType type);

/* Of a float, what the SPU takes it for. */
double spu_data_number(SpuDataType type, const guint8 *bytes);
/* Appends the value at @bytes. A float has the fewest digits that tell it from its neighbours. Text is a character, or
 * a dot for a byte that is none. */
void spu_data_print(SpuDataType type, const guint8 *bytes, GString *out);
/* The whole values among @length bytes, with blanks between them. If @is_aligned, each takes its type's width. */
void spu_data_print_all(SpuDataType type, const guint8 *bytes, gsize length, bool is_aligned, GString *out);
