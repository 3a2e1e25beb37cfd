#include "app/versions/versions-panel.h"

struct _SpuVersionsPanel {
    AdwBin parent_instance;
};

G_DEFINE_FINAL_TYPE(SpuVersionsPanel, spu_versions_panel, ADW_TYPE_BIN)

void spu_versions_panel_set_page(SpuVersionsPanel *self, SpuPage *page)
{
}

void spu_versions_panel_add_snapshot(SpuVersionsPanel *self)
{
}

void spu_versions_panel_add_files(SpuVersionsPanel *self)
{
}

static void spu_versions_panel_class_init(SpuVersionsPanelClass *class)
{
}

static void spu_versions_panel_init(SpuVersionsPanel *self)
{
}
