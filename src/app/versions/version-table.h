/* The rows of versions. Each can be ticked, renamed, restored, moved up and removed, and its pixels edited. */
#pragma once
#include "app/versions/snapshot.h"

#include <adwaita.h>

/* Signal "changed" (): a row, a figure or a tick is another. Signal "restore" (const SpuVersion *). */
#define SPU_TYPE_VERSION_TABLE (spu_version_table_get_type())
G_DECLARE_FINAL_TYPE(SpuVersionTable, spu_version_table, SPU, VERSION_TABLE, AdwBin)

/* SpuVersion *. The array lasts as long as the table. */
const GPtrArray *spu_version_table_get_versions(SpuVersionTable *self);
const SpuSnapshot *spu_version_table_get_snapshot(SpuVersionTable *self, const SpuVersion *version);
/* Takes both, and ticks the row. A name that is taken gets a number. */
void spu_version_table_add(SpuVersionTable *self, SpuVersion *version, SpuSnapshot *snapshot);
void spu_version_table_remove_page(SpuVersionTable *self, SpuPage *page);
/* Gives the time of a run to every version that has this text and processor. */
void spu_version_table_note_run(SpuVersionTable *self, GBytes *source, const SpuCpu *cpu, double microseconds);
/* Those that are ticked, in the order of their rows. Returns how many. */
guint spu_version_table_get_ticked(SpuVersionTable *self, const SpuVersion *pair[2]);
