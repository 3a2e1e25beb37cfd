#include "app/support/soon.h"

static gboolean idle_cb(gpointer data)
{
    SpuSoon *self = data;
    self->source = 0;
    self->call(self->owner);
    return G_SOURCE_REMOVE;
}

void spu_soon(SpuSoon *self, void (*call)(gpointer owner), gpointer owner)
{
    if (!self->source)
        *self = (SpuSoon){g_idle_add(idle_cb, self), call, owner};
}

void spu_soon_cancel(SpuSoon *self)
{
    g_clear_handle_id(&self->source, g_source_remove);
}
