/* A document's tie to the disk: its file, other programs' changes to that, and the copy that survives a crash. */
#pragma once
#include "app/page.h"

/* Signal "changed" (): the name, or the answer of has_unsaved() or has_conflict(), may be different. */
#define SPU_TYPE_STORAGE (spu_storage_get_type())
G_DECLARE_FINAL_TYPE(SpuStorage, spu_storage, SPU, STORAGE, GObject)

/* @path is absolute. @options may be NULL; its marks are ignored. */
SpuStorage *spu_storage_open(const char *path, const SpuInputOptions *options, SpuMessages *messages);
/* A document without a file. With @is_precious, closing it asks even if it has not been edited. */
SpuStorage *spu_storage_new_draft(GBytes *bytes, const char *name, bool is_precious, SpuMessages *messages);
/* The document that a recovery copy is of, with its edits. NULL if the copy is unreadable. */
SpuStorage *spu_storage_recover(const char *copy);

SpuPage *spu_storage_get_page(SpuStorage *self);
/* NULL for a draft. */
const char *spu_storage_get_file(SpuStorage *self);
/* For a tab's title. The caller frees it. */
char *spu_storage_dup_name(SpuStorage *self);
bool spu_storage_has_unsaved(SpuStorage *self);
bool spu_storage_needs_path(SpuStorage *self);
/* Gives up the unsaved edits, for a document that is about to be closed. */
void spu_storage_discard(SpuStorage *self);
bool spu_storage_save(SpuStorage *self, const char *path, SpuMessages *messages);

/* Whether another program has changed the file since it was read or saved. It reads the file. */
bool spu_storage_is_outdated(SpuStorage *self);
/* Reloads an outdated file, or raises a conflict if there are unsaved edits. A file monitor does this too. */
void spu_storage_check(SpuStorage *self);
bool spu_storage_has_conflict(SpuStorage *self);
/* The two ends of a conflict. After the second, the file is still outdated. */
void spu_storage_reload(SpuStorage *self);
void spu_storage_keep_edits(SpuStorage *self);

/* Disassembles the binary again with @mark added. */
bool spu_storage_mark(SpuStorage *self, SpuMark mark, SpuMessages *messages);
/* Gives @address of the binary a label. The document must be current. */
bool spu_storage_name(SpuStorage *self, guint32 address, const char *name, SpuMessages *messages);
