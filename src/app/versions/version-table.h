/* The rows of versions. Each can be ticked, moved up and removed, and its pixels edited. */
#pragma once
#include "report/versions.h"

#include <adwaita.h>

/* Signal "changed" (): a row, a figure or a tick is another. */
#define SPU_TYPE_VERSION_TABLE (spu_version_table_get_type())
G_DECLARE_FINAL_TYPE(SpuVersionTable, spu_version_table, SPU, VERSION_TABLE, AdwBin)

/* SpuVersion *. The array lasts as long as the table. */
const GPtrArray *spu_version_table_get_versions(SpuVersionTable *self);
/* Takes @version, and ticks it. A name that is taken gets a number. */
void spu_version_table_add(SpuVersionTable *self, SpuVersion *version);
/* Gives the time of a run to every version that has this text and processor. */
void spu_version_table_note_run(SpuVersionTable *self, GBytes *source, const SpuCpu *cpu, double microseconds);
/* The two that are ticked, in the order of their rows. False if there are fewer. */
bool spu_version_table_get_pair(SpuVersionTable *self, const SpuVersion *pair[2]);
