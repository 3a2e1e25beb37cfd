/* Runs another program to its end, without a shell and within limits. */
#pragma once
#include <glib.h>
#include <stdbool.h>

typedef struct {
    const char *const *argv; /* the first is the program's absolute path */
    const char *const *environment;
    const char *folder;
    const void *input;
    gsize input_length;
    /* Only the time on the clock is limited where the system is not POSIX. */
    guint max_seconds, max_processor_seconds;
    gsize max_memory_bytes, max_output_bytes;
} SpuProcess;

typedef struct {
    bool succeeded;
    GString *output, *errors;
} SpuProcessResult;

/* Returns false if the program could not be started. One that passes a limit is stopped, and has not succeeded. */
bool spu_process_run(const SpuProcess *process, SpuProcessResult *result, GError **error);
void spu_process_result_clear(SpuProcessResult *result);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(SpuProcessResult, spu_process_result_clear)
