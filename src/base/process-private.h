/* What each system does in its own way: process-posix.c and process-windows.c. */
#pragma once
#include "base/process.h"

#include <stdio.h>

typedef struct {
    GPid pid;
    GPid group; /* the child and those that it starts */
    bool has_ended, succeeded;
} SpuChild;

/* A file to read and write, which is gone once it is closed. */
FILE *spu_open_temporary(void);
/* @streams are its standard input, output and error. */
bool spu_child_start(SpuChild *self, const SpuProcess *process, FILE *const streams[3], GError **error);
/* Its whole group has ended by the time it is closed. */
void spu_child_stop(const SpuChild *self);
void spu_child_close(const SpuChild *self);
