/* The names that statements use and define. */
#pragma once
#include "rewrite/revision.h"

/* Passes the next name or number of *@text, and returns a copy without its "$"; NULL at the end. */
char *spu_take_name(const char **text);
/* The name that an assignment or a #define gives a value, or NULL. Sets @value, unless it is NULL, to the text after
 * it. The caller frees the name. */
char *spu_assigned_name(const SpuStatement *statement, const char **value);
/* By name: the statements (a GArray of gint32) that assign it, in order. */
GHashTable *spu_assignments_new(const SpuProgram *program);
/* A statement of the revision's own file as it is written, before cpp and macros. The caller frees it. */
char *spu_written_text(const SpuRevision *revision, const SpuStatement *statement);
