/* Bytes of a paused run's local store or main memory, as the user names them. */
#pragma once
#include "app/run/pause.h"

typedef struct {
    bool in_main_memory;
    guint64 address, length;
} SpuByteRange;

/* ADDR:LENGTH, or ADDR alone: that is its symbol's size, or else a quadword. False unless its first byte exists. */
bool spu_byte_range_read(const SpuPause *pause, bool in_main_memory, const char *text, SpuByteRange *range);
/* How many bytes exist from its first on. */
guint64 spu_byte_range_room(const SpuByteRange *self, const SpuPause *pause);
/* False unless they all exist. */
bool spu_byte_range_fetch(const SpuByteRange *self, const SpuPause *pause, guint8 *bytes);
/* As in "buffer+16:4", so that it holds when the program is linked again. The caller frees it. */
char *spu_byte_range_print(const SpuByteRange *self, const SpuPause *pause);
