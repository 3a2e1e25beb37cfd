/* JSON written as it is produced: a tree of 60,000 instructions would take ten times the time and memory. */
#pragma once
#include "base/phrase.h"
#include "timing/engine.h"

typedef struct SpuJson SpuJson;

/* Opens a report on @out: an object whose first member is "schema". */
SpuJson *spu_json_begin(GString *out);
/* Closes it, and frees @self. */
void spu_json_finish(SpuJson *self);

/* In all of these @key is a plain ASCII name, and NULL inside an array. */
void spu_json_open_object(SpuJson *self, const char *key);
void spu_json_close_object(SpuJson *self);
void spu_json_open_array(SpuJson *self, const char *key);
void spu_json_close_array(SpuJson *self);

/* Takes any bytes, and NULL for null. */
void spu_json_string(SpuJson *self, const char *key, const char *text);
/* In English. */
void spu_json_phrase(SpuJson *self, const char *key, const SpuPhrase *phrase);
void spu_json_integer(SpuJson *self, const char *key, gint64 value);
/* With up to six decimals. */
void spu_json_number(SpuJson *self, const char *key, double value);
/* A number that is spelled already. */
void spu_json_digits(SpuJson *self, const char *key, const char *digits);
void spu_json_boolean(SpuJson *self, const char *key, bool value);
void spu_json_null(SpuJson *self, const char *key);
/* The member "breakdown", with every kind of cycle. */
void spu_json_breakdown(SpuJson *self, const double cycles[SPU_N_CYCLE_KINDS]);
