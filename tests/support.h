/* What tests of every part need: a source string turned into the things under test. Each aborts on an error. */
#pragma once
#include "rewrite/change.h"

SpuProgram *test_program(const char *source);
SpuRevision *test_revision(const char *source);
/* The address of a label. */
guint32 test_address(const SpuProgram *program, const char *label);

/* Only ever on Windows, where cpp is not installed with the other tools. */
bool test_lacks_cpp(void);

/* Files in a folder that goes when the test program ends. The caller frees the results. */
char *test_scratch_path(const char *name);
char *test_scratch_read(const char *name);
void test_scratch_write(const char *name, const char *text);
