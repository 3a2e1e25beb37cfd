/* Copies of unsaved edits, which outlive a crash. */
#pragma once
#include <glib.h>
#include <stdbool.h>

typedef struct {
    char *path;
    bool is_draft;  /* the path is only a name */
    char *checksum; /* of the file that the edits were made to */
    GBytes *source;
} SpuRescue;

/* The path of a copy that does not exist yet. The caller frees it. */
char *spu_recovery_new_copy(void);
bool spu_recovery_write(const char *copy, const SpuRescue *rescue);
/* The paths of the copies that exist. */
GPtrArray *spu_recovery_list(void);
/* NULL if the copy is unreadable. */
SpuRescue *spu_recovery_read(const char *copy);
void spu_rescue_free(SpuRescue *self);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(SpuRescue, spu_rescue_free)
