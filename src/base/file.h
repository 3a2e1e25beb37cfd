/* The one way in and the one way out for files. "-" is standard input or output. */
#pragma once
#include "base/message.h"

#define SPU_BYTE_ORDER_MARK "\xef\xbb\xbf"

/* Errors have the kind "unreadable", and stand at @position if there is one, else at @path. */
GBytes *spu_file_read(const char *path, const SpuPosition *position, SpuMessages *messages);

/* Replaces the file whole or not at all, keeping its permissions and any symlink to it. A device or pipe is written
 * directly. Errors have the kind "unwritable". */
bool spu_file_write(const char *path, const void *data, gsize length, SpuMessages *messages);
/* The character that ends the lines of @text: CR if its beginning has that and no LF, else LF. */
char spu_text_newline(const char *text, gsize length);
/* Whether both exist and are one file, by whatever names. */
bool spu_file_is_same(const char *path, const char *other_path);
/* Adds an error of the kind "usage" if writing to @output, which may be NULL, would replace the file @input. */
bool spu_file_spares(const char *output, const char *input, SpuMessages *messages);
