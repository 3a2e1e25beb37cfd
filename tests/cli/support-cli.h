/* Runs the real spuvis-cli in the scratch folder. */
#pragma once
#include "support.h"

#include <gio/gio.h>

typedef struct {
    char *out, *err;
} TestOutput;

/* Starts in that folder, with standard error piped. */
GSubprocessLauncher *test_launcher_new(GSubprocessFlags flags);
/* @arguments are split as a shell would. Aborts unless the program exits with @status. @input may be NULL. */
TestOutput test_launch(GSubprocessLauncher *launcher, const char *arguments, const char *input, int status);
/* The same, with standard output piped. */
TestOutput test_cli(const char *arguments, int status);
void test_output_clear(TestOutput *self);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(TestOutput, test_output_clear)
