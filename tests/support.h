/* What tests of every part need: a source string turned into the things under test. Each aborts on an error. */
#pragma once
#include "edit/revision.h"

SpuProgram *test_program(const char *source);
SpuRevision *test_revision(const char *source);
/* The address of a label. */
guint32 test_address(const SpuProgram *program, const char *label);
