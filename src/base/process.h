/* Runs another program to its end, without a shell and within limits. */
#pragma once
#include <gio/gio.h>
#include <stdbool.h>

typedef struct {
    const char *const *argv; /* the first is the program's absolute path */
    const char *const *environment;
    const char *folder;
    const void *input;
    gsize input_length;
    GCancellable *cancellable; /* stops the program; or NULL */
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

/* This program's own, without the variables that would add the host's headers or write a file, and with messages that
 * can be parsed. */
char **spu_process_compiler_environment(void);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(SpuProcessResult, spu_process_result_clear)
