#include "report/sink.h"

#include "base/file.h"

#define PIECE_BYTES (1u << 15)

bool spu_sink_flush(SpuSink *self)
{
    self->has_failed = self->has_failed || !spu_file_write(self->path, self->out->str, self->out->len, self->messages);
    g_string_truncate(self->out, 0);
    return !self->has_failed;
}

void spu_sink_drain(SpuSink *self)
{
    if (self->out->len >= PIECE_BYTES && g_str_equal(self->path, "-"))
        spu_sink_flush(self);
}
