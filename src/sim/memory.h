/* Main memory: the ranges that the user has mapped, and nothing else. */
#pragma once
#include <glib.h>
#include <stdbool.h>

typedef struct SpuMemory SpuMemory;

SpuMemory *spu_memory_new(void);
void spu_memory_free(SpuMemory *self);

/* Copies @bytes. False if they overlap what is mapped or pass the last address. */
bool spu_memory_map(SpuMemory *self, guint64 address, const void *bytes, gsize length);
bool spu_memory_has(const SpuMemory *self, guint64 address, gsize length);
/* The range must be mapped. */
void spu_memory_read(const SpuMemory *self, guint64 address, guint8 *bytes, gsize length);
void spu_memory_write(SpuMemory *self, guint64 address, const guint8 *bytes, gsize length);
/* The bytes of one of the mapped ranges, or NULL past the last. */
guint8 *spu_memory_region(const SpuMemory *self, guint index, gsize *length);
