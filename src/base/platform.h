/* What a program must do first, so that the rest of it is the same on every system. */
#pragma once
#include <glib.h>

/* Sets the locale, and makes the standard streams carry bytes as they are, which a console shows as UTF-8. */
void spu_platform_init(void);
/* For a program that fills its blocks, keeps them and ends: the heap stays in one piece, and is faulted in by huge
 * pages. */
void spu_platform_use_huge_pages(void);
/* Translations are read from @folder, or if it is NULL from where they were installed. */
void spu_platform_use_translations(const char *folder);
/* The file name of the running program, which was started as @argv0, or NULL. The caller frees it. */
char *spu_platform_find_program(const char *argv0);
