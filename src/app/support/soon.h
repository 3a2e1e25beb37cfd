/* Work that is put off until the window has been drawn, and done once however often it was asked for. */
#pragma once
#include <glib.h>

typedef struct {
    guint source;
    void (*call)(gpointer owner);
    gpointer owner;
} SpuSoon;

/* @self is a field of @owner, all zeros at first. */
void spu_soon(SpuSoon *self, void (*call)(gpointer owner), gpointer owner);
/* An owner calls this in its dispose(). */
void spu_soon_cancel(SpuSoon *self);
