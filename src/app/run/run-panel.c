#include "app/run/run-panel.h"

struct _SpuRunPanel {
    AdwBin parent_instance;
};

G_DEFINE_FINAL_TYPE(SpuRunPanel, spu_run_panel, ADW_TYPE_BIN)

GtkWidget *spu_run_panel_new(SpuPage *page)
{
    return g_object_new(SPU_TYPE_RUN_PANEL, NULL);
}

void spu_run_panel_set_up(SpuRunPanel *self)
{
}

void spu_run_panel_repeat(SpuRunPanel *self)
{
}

void spu_run_panel_step(SpuRunPanel *self)
{
}

void spu_run_panel_run_to_line(SpuRunPanel *self)
{
}

static void spu_run_panel_class_init(SpuRunPanelClass *class)
{
}

static void spu_run_panel_init(SpuRunPanel *self)
{
}
