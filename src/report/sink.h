/* A report's text on its way to a file. Standard output gets it piece by piece, so that it is never all in memory. */
#pragma once
#include "base/message.h"

typedef struct {
    GString *out;
    const char *path;
    SpuMessages *messages;
    bool has_failed;
} SpuSink;

/* Call between records. */
void spu_sink_drain(SpuSink *self);
/* Call last. False if any of it could not be written. */
bool spu_sink_flush(SpuSink *self);
