/* The version table. The window has one, which it shows at the bottom under "Versions". */
#pragma once
#include "app/page.h"

#include <adwaita.h>

/* Signal "changed" (): the commands that can be given may be others. */
#define SPU_TYPE_VERSIONS_PANEL (spu_versions_panel_get_type())
G_DECLARE_FINAL_TYPE(SpuVersionsPanel, spu_versions_panel, SPU, VERSIONS_PANEL, AdwBin)

/* A file's rows come from its memo when it opens, are kept there, and leave when it closes. */
void spu_versions_panel_add_page(SpuVersionsPanel *self, SpuPage *page);
void spu_versions_panel_remove_page(SpuVersionsPanel *self, SpuPage *page);
/* The tab in front, or NULL. */
void spu_versions_panel_set_page(SpuVersionsPanel *self, SpuPage *page);

/* The window's commands, which unfold the panel first. A snapshot is asked for only while the text assembles. */
void spu_versions_panel_add_snapshot(SpuVersionsPanel *self);
void spu_versions_panel_add_files(SpuVersionsPanel *self);

bool spu_versions_panel_has_rows(SpuVersionsPanel *self);
void spu_versions_panel_run_all(SpuVersionsPanel *self);
/* @extension is that of the proposed name. */
void spu_versions_panel_export(SpuVersionsPanel *self, const char *extension);

/* SpuVersion *. */
const GPtrArray *spu_versions_panel_get_versions(SpuVersionsPanel *self);
bool spu_versions_panel_has_tick(SpuVersionsPanel *self);
/* Between the two ticked versions, or from the one to the present text. */
void spu_versions_panel_show_differences(SpuVersionsPanel *self);
bool spu_versions_panel_has_pair(SpuVersionsPanel *self);
void spu_versions_panel_show_pair(SpuVersionsPanel *self);
