/* The one way in and the one way out for files. "-" is standard input or output. */
#pragma once
#include "base/message.h"

/* Errors have the kind "unreadable", and stand at @position if there is one, else at @path. */
GBytes *spu_file_read(const char *path, const SpuPosition *position, SpuMessages *messages);

/* @text from after its byte order mark, if it has one. */
GBytes *spu_bytes_without_mark(GBytes *text);

/* Replaces the file whole or not at all, keeping its permissions and any symlink to it. A device or pipe is written
 * directly. Errors have the kind "unwritable". */
bool spu_file_write(const char *path, const void *data, gsize length, SpuMessages *messages);

/* Whether both exist and are one file, by whatever names. "-" is the file that standard input comes from. */
bool spu_file_is_same(const char *path, const char *other_path);
/* Adds an error of the kind "usage" if writing to @output, which may be NULL, would replace the file @input. */
bool spu_file_spares(const char *output, const char *input, SpuMessages *messages);
