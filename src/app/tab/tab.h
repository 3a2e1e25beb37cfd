/* One open document: its loops, diagram, source and figures side by side. */
#pragma once
#include "app/debug/debug-panel.h"
#include "app/diagram/canvas.h"
#include "app/outline/outline.h"
#include "app/run/run-panel.h"
#include "app/source/source-pane.h"
#include "app/storage/storage.h"

/* Signal "finished" (): it has been saved or given up in answer to spu_tab_ask_before_closing(). */
#define SPU_TYPE_TAB (spu_tab_get_type())
G_DECLARE_FINAL_TYPE(SpuTab, spu_tab, SPU, TAB, AdwBin)

/* Takes @storage. */
SpuTab *spu_tab_new(SpuStorage *storage);

SpuStorage *spu_tab_get_storage(SpuTab *self);
SpuPage *spu_tab_get_page(SpuTab *self);
SpuDocument *spu_tab_get_document(SpuTab *self);
SpuCanvas *spu_tab_get_canvas(SpuTab *self);
SpuOutline *spu_tab_get_outline(SpuTab *self);
SpuSourcePane *spu_tab_get_source_pane(SpuTab *self);
SpuSession *spu_tab_get_session(SpuTab *self);
/* These two belong to the tab, but the window shows them. */
SpuDebugPanel *spu_tab_get_debug_panel(SpuTab *self);
SpuRunPanel *spu_tab_get_run_panel(SpuTab *self);

typedef struct {
    bool shows_source;
    bool is_narrow; /* the source takes the room of both side panels, and the advice goes under it */
    bool is_tight;  /* all the panels show, at their least widths */
    bool is_short;  /* a panel is unfolded, so the advice comes ahead of the figures */
} SpuTabLayout;

void spu_tab_lay_out(SpuTab *self, SpuTabLayout layout);
void spu_tab_focus_diagram(SpuTab *self);
