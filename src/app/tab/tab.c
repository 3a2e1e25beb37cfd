#include "app/tab/tab.h"

#include "app/c/c-pane.h"
#include "app/c/toolchain-view.h"
#include "app/diagram/diagram-pane.h"
#include "app/inspector/advice-view.h"
#include "app/inspector/figures-view.h"
#include "app/inspector/instruction-view.h"
#include "app/inspector/promises-view.h"
#include "app/support/clipping.h"
#include "app/support/settings.h"

#define OUTLINE_WIDTH 170
#define INSPECTOR_WIDTH 296
#define NARROW_OUTLINE_WIDTH 148
#define NARROW_INSPECTOR_WIDTH 268
#define LEAST_DIAGRAM_WIDTH 24
#define STATUS_PAGE_WIDTH 380
#define STRIP_HEIGHT 170 /* of the advice under the source */
#define C_WIDTH 490
#define TIGHT_C_WIDTH 440
#define C_HEIGHT 160 /* the two texts share the height as their least heights do */

struct _SpuTab {
    AdwBin parent_instance;
    SpuStorage *storage;
    SpuSession *session;
    SpuRunPanel *run_panel;
    SpuDebugPanel *debug_panel;
    GtkWidget *conflict_banner;
    SpuOutline *outline;
    GtkPaned *split, *texts;
    AdwBin *stage; /* of the diagram, or of what stands in for it */
    SpuToolchainView *toolchain;
    SpuDiagramPane *diagram;
    SpuSourcePane *source;
    GtkWidget *inspector;
    SpuFiguresView *figures;
    SpuInstructionView *instruction;
    SpuAdviceView *advice;
    SpuPromisesView *promises;
    SpuTabLayout layout;
};

G_DEFINE_FINAL_TYPE(SpuTab, spu_tab, ADW_TYPE_BIN)

SpuStorage *spu_tab_get_storage(SpuTab *self)
{
    return self->storage;
}

SpuPage *spu_tab_get_page(SpuTab *self)
{
    return spu_storage_get_page(self->storage);
}

SpuDocument *spu_tab_get_document(SpuTab *self)
{
    return spu_page_get_document(spu_tab_get_page(self));
}

SpuCanvas *spu_tab_get_canvas(SpuTab *self)
{
    return spu_diagram_pane_get_canvas(self->diagram);
}

SpuOutline *spu_tab_get_outline(SpuTab *self)
{
    return self->outline;
}

SpuSourcePane *spu_tab_get_source_pane(SpuTab *self)
{
    return self->source;
}

SpuSession *spu_tab_get_session(SpuTab *self)
{
    return self->session;
}

SpuDebugPanel *spu_tab_get_debug_panel(SpuTab *self)
{
    return self->debug_panel;
}

SpuRunPanel *spu_tab_get_run_panel(SpuTab *self)
{
    return self->run_panel;
}

static bool is_crowded(SpuTab *self)
{
    return self->layout.shows_source && self->layout.is_narrow;
}

static void update(SpuTab *self)
{
    SpuDocument *document = spu_tab_get_document(self);
    bool has_diagram = spu_document_get_revision(document) != NULL;
    gtk_paned_set_resize_end_child(self->split, !has_diagram);
    gtk_widget_set_size_request(GTK_WIDGET(self->stage), has_diagram ? LEAST_DIAGRAM_WIDTH : STATUS_PAGE_WIDTH, -1);
    gtk_widget_set_visible(self->conflict_banner, spu_storage_has_conflict(self->storage));
    gtk_widget_set_visible(GTK_WIDGET(self->outline), has_diagram && !is_crowded(self));
    gtk_widget_set_visible(self->inspector, has_diagram && !(is_crowded(self) && self->layout.is_short));
    gtk_widget_set_sensitive(self->inspector, !spu_document_has_errors(document));
}

/* As a column at the side, or as a strip under the diagram and the source with the instruction beside the advice. */
static void place_inspector(SpuTab *self, bool is_strip)
{
    GtkWidget *cards = gtk_widget_get_parent(GTK_WIDGET(self->figures));
    int width = self->layout.is_narrow || self->layout.is_tight ? NARROW_INSPECTOR_WIDTH : INSPECTOR_WIDTH;
    g_object_set(gtk_widget_get_parent(self->inspector), "orientation",
                 is_strip ? GTK_ORIENTATION_VERTICAL : GTK_ORIENTATION_HORIZONTAL, NULL);
    g_object_set(cards, "orientation", is_strip ? GTK_ORIENTATION_HORIZONTAL : GTK_ORIENTATION_VERTICAL, "homogeneous",
                 is_strip, NULL);
    gtk_widget_set_size_request(self->inspector, is_strip ? -1 : width, is_strip ? STRIP_HEIGHT : -1);
    gtk_widget_set_css_classes(self->inspector, (const char *[]){is_strip ? "bottom-panel" : "end-panel", NULL});
    gtk_widget_set_visible(GTK_WIDGET(self->promises), !is_strip);
    gtk_box_reorder_child_after(GTK_BOX(cards), GTK_WIDGET(self->figures),
                                is_strip || self->layout.is_short ? GTK_WIDGET(self->advice) : NULL);
}

void spu_tab_lay_out(SpuTab *self, SpuTabLayout layout)
{
    self->layout = layout;
    gtk_widget_set_size_request(GTK_WIDGET(self->outline),
                                layout.is_narrow || layout.is_tight ? NARROW_OUTLINE_WIDTH : OUTLINE_WIDTH, -1);
    if (spu_document_is_c(spu_tab_get_document(self)))
        gtk_widget_set_size_request(GTK_WIDGET(self->source), layout.is_tight ? TIGHT_C_WIDTH : C_WIDTH, C_HEIGHT);
    place_inspector(self, is_crowded(self));
    gtk_widget_set_visible(GTK_WIDGET(self->texts), layout.shows_source);
    update(self);
}

void spu_tab_focus_diagram(SpuTab *self)
{
    gtk_widget_grab_focus(GTK_WIDGET(spu_tab_get_canvas(self)));
}

static void add_c_pane(SpuTab *self, SpuPage *page)
{
    SpuCPane *pane = g_object_new(SPU_TYPE_C_PANE, NULL);
    spu_c_pane_set_page(pane, page);
    gtk_paned_set_end_child(self->texts, GTK_WIDGET(pane));
}

SpuTab *spu_tab_new(SpuStorage *storage)
{
    SpuTab *self = g_object_new(SPU_TYPE_TAB, NULL);
    SpuPage *page = spu_storage_get_page(storage);
    self->storage = storage;
    self->session = spu_session_new(page);
    self->run_panel = SPU_RUN_PANEL(g_object_ref_sink(spu_run_panel_new(self->session)));
    self->debug_panel = SPU_DEBUG_PANEL(g_object_ref_sink(spu_debug_panel_new(self->session)));
    spu_outline_set_page(self->outline, page);
    spu_diagram_pane_set_page(self->diagram, page);
    spu_source_pane_set_page(self->source, page);
    spu_figures_view_set_page(self->figures, page);
    spu_instruction_view_follow(self->instruction, spu_tab_get_canvas(self));
    spu_advice_view_set_page(self->advice, page);
    spu_promises_view_set_document(self->promises, spu_page_get_document(page));
    spu_toolchain_view_set_document(self->toolchain, spu_page_get_document(page));
    if (spu_document_is_c(spu_page_get_document(page)))
        add_c_pane(self, page);
    g_signal_connect_object(storage, "changed", G_CALLBACK(update), self, G_CONNECT_SWAPPED);
    spu_document_watch(spu_page_get_document(page), self, G_CALLBACK(update), "state", NULL);
    return self;
}

/* A tab that comes to the front for the first time would hand the focus to some field, and select its text. */
static gboolean spu_tab_focus(GtkWidget *widget, GtkDirectionType direction)
{
    if (gtk_widget_get_width(widget) > 0)
        return GTK_WIDGET_CLASS(spu_tab_parent_class)->focus(widget, direction);
    spu_tab_focus_diagram(SPU_TAB(widget));
    return TRUE;
}

static void spu_tab_dispose(GObject *object)
{
    SpuTab *self = SPU_TAB(object);
    g_clear_object(&self->run_panel);
    g_clear_object(&self->debug_panel);
    g_clear_object(&self->session);
    g_clear_object(&self->storage);
    G_OBJECT_CLASS(spu_tab_parent_class)->dispose(object);
}

static void spu_tab_class_init(SpuTabClass *class)
{
    GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(class);
    G_OBJECT_CLASS(class)->dispose = spu_tab_dispose;
    widget_class->focus = spu_tab_focus;
    g_signal_new("finished", SPU_TYPE_TAB, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL, G_TYPE_NONE, 0);
    g_type_ensure(SPU_TYPE_OUTLINE);
    g_type_ensure(SPU_TYPE_DIAGRAM_PANE);
    g_type_ensure(SPU_TYPE_SOURCE_PANE);
    g_type_ensure(SPU_TYPE_FIGURES_VIEW);
    g_type_ensure(SPU_TYPE_INSTRUCTION_VIEW);
    g_type_ensure(SPU_TYPE_ADVICE_VIEW);
    g_type_ensure(SPU_TYPE_PROMISES_VIEW);
    g_type_ensure(SPU_TYPE_TOOLCHAIN_VIEW);
    gtk_widget_class_set_template_from_resource(widget_class, SPU_RESOURCES "tab.ui");
    gtk_widget_class_bind_template_child(widget_class, SpuTab, conflict_banner);
    gtk_widget_class_bind_template_child(widget_class, SpuTab, outline);
    gtk_widget_class_bind_template_child(widget_class, SpuTab, split);
    gtk_widget_class_bind_template_child(widget_class, SpuTab, stage);
    gtk_widget_class_bind_template_child(widget_class, SpuTab, diagram);
    gtk_widget_class_bind_template_child(widget_class, SpuTab, source);
    gtk_widget_class_bind_template_child(widget_class, SpuTab, inspector);
    gtk_widget_class_bind_template_child(widget_class, SpuTab, figures);
    gtk_widget_class_bind_template_child(widget_class, SpuTab, instruction);
    gtk_widget_class_bind_template_child(widget_class, SpuTab, advice);
    gtk_widget_class_bind_template_child(widget_class, SpuTab, promises);
    gtk_widget_class_bind_template_child(widget_class, SpuTab, texts);
    gtk_widget_class_bind_template_child(widget_class, SpuTab, toolchain);
}

static void spu_tab_init(SpuTab *self)
{
    gtk_widget_init_template(GTK_WIDGET(self));
    /* Or the wide layout's least width would stop a window that is tiled or resized in one step. */
    spu_clip_width(self->stage);
    gtk_widget_set_vexpand(GTK_WIDGET(self->split), TRUE);
    gtk_widget_set_valign(GTK_WIDGET(self->instruction), GTK_ALIGN_START);
}
