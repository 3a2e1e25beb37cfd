#include "app/debug/debug-panel.h"

#include "app/debug/views.h"
#include "app/support/settings.h"
#include "app/support/wording.h"

struct _SpuDebugPanel {
    AdwBin parent_instance;
    SpuSession *session;
    GtkLabel *headline;
    GtkWidget *buttons, *spinner, *by_instructions;
    GtkStack *flow, *data;
    GtkStackPage *output;
};

G_DEFINE_FINAL_TYPE(SpuDebugPanel, spu_debug_panel, ADW_TYPE_BIN)

static SpuPhrase *describe_state(SpuDebugPanel *self)
{
    const SpuPause *pause = spu_session_get_pause(self->session);
    if (!pause && spu_session_is_busy(self->session))
        return spu_phrase_new(N_("Running…"));
    if (!pause)
        return spu_session_was_edited(self->session) ? spu_phrase_new(N_("An edit has ended the run. F7 starts again."))
                                                     : spu_phrase_new(N_("F7 steps, and F5 runs to a breakpoint."));
    unsigned long long count = spu_machine_instructions(pause->machine), cycles = spu_pause_cycle(pause);
    if (pause->is_at_end)
        return spu_phrase_new_plural(count, "Ended after %llu instruction, at cycle %llu",
                                     "Ended after %llu instructions, at cycle %llu", count, cycles);
    return spu_phrase_new_plural(count, "Paused after %llu instruction, at cycle %llu",
                                 "Paused after %llu instructions, at cycle %llu", count, cycles);
}

static void update(SpuDebugPanel *self)
{
    const SpuPause *pause = spu_session_get_pause(self->session);
    spu_label_take_phrase(self->headline, describe_state(self));
    gtk_widget_set_visible(self->spinner, FALSE);
    if (self->output)
        gtk_stack_page_set_needs_attention(self->output, pause && spu_machine_warnings(pause->machine)->n_others > 0);
}

static void progress_cb(SpuDebugPanel *self, guint64 cycles)
{
    spu_label_take_text(self->headline, spu_text_new(N_("Running… %llu cycles so far"), (unsigned long long)cycles));
    gtk_widget_set_visible(self->spinner, TRUE);
}

/* Most tabs are never debugged. */
static void make_views(SpuDebugPanel *self)
{
    if (self->output)
        return;
    gtk_stack_add_titled(self->flow, spu_operands_view_new(self->session), "instruction", _("Instruction"));
    gtk_stack_add_titled(self->flow, spu_calls_view_new(self->session), "calls", C_("call stack", "Calls"));
    gtk_stack_add_titled(self->flow, spu_transfers_view_new(self->session), "transfers", _("Transfers"));
    self->output = gtk_stack_add_titled(self->flow, spu_output_view_new(self->session), "output", _("Output"));
    gtk_stack_add_titled(self->data, spu_registers_view_new(self->session), "registers", _("Registers"));
    gtk_stack_add_titled(self->data, spu_memory_view_new(self->session), "memory", _("Memory"));
    gtk_stack_add_titled(self->data, spu_image_view_new(self->session), "image", _("Image"));
    gtk_stack_add_titled(self->data, spu_breaks_view_new(self->session), "breakpoints", _("Breakpoints"));
    update(self);
}

void spu_debug_panel_show_breakpoints(SpuDebugPanel *self)
{
    make_views(self);
    gtk_stack_set_visible_child_name(self->data, "breakpoints");
}

static void paused_cb(SpuDebugPanel *self)
{
    gtk_widget_activate_action(GTK_WIDGET(self), "win.show-debugger", NULL);
}

static void cycle_entered_cb(SpuDebugPanel *self, GtkEditable *entry)
{
    g_autofree char *text = g_strstrip(g_strdup(gtk_editable_get_text(entry)));
    guint64 cycle;
    bool is_cycle = g_ascii_string_to_unsigned(text, 10, 0, G_MAXUINT64, &cycle, NULL);
    spu_widget_set_tone(GTK_WIDGET(entry), is_cycle ? SPU_TONE_PLAIN : SPU_TONE_BAD);
    if (is_cycle)
        gtk_widget_activate_action(GTK_WIDGET(self), "win.go-to-cycle", "t", cycle);
}

static void by_instructions_cb(SpuDebugPanel *self, GtkCheckButton *tick)
{
    spu_session_set_steps_by_instructions(self->session, gtk_check_button_get_active(tick));
}

GtkWidget *spu_debug_panel_new(SpuSession *session)
{
    SpuDebugPanel *self = g_object_new(SPU_TYPE_DEBUG_PANEL, NULL);
    self->session = g_object_ref(session);
    gtk_widget_set_visible(self->by_instructions,
                           spu_document_is_c(spu_page_get_document(spu_session_get_page(session))));
    g_signal_connect_object(session, "changed", G_CALLBACK(update), self, G_CONNECT_SWAPPED);
    g_signal_connect_object(session, "progress", G_CALLBACK(progress_cb), self, G_CONNECT_SWAPPED);
    g_signal_connect_object(session, "paused", G_CALLBACK(paused_cb), self, G_CONNECT_SWAPPED);
    g_signal_connect(self, "realize", G_CALLBACK(make_views), NULL);
    return GTK_WIDGET(self);
}

static void spu_debug_panel_dispose(GObject *object)
{
    g_clear_object(&SPU_DEBUG_PANEL(object)->session);
    G_OBJECT_CLASS(spu_debug_panel_parent_class)->dispose(object);
}

static void spu_debug_panel_class_init(SpuDebugPanelClass *class)
{
    GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(class);
    G_OBJECT_CLASS(class)->dispose = spu_debug_panel_dispose;
    gtk_widget_class_set_template_from_resource(widget_class, SPU_RESOURCES "debug-panel.ui");
    gtk_widget_class_bind_template_child(widget_class, SpuDebugPanel, headline);
    gtk_widget_class_bind_template_child(widget_class, SpuDebugPanel, buttons);
    gtk_widget_class_bind_template_child(widget_class, SpuDebugPanel, spinner);
    gtk_widget_class_bind_template_child(widget_class, SpuDebugPanel, by_instructions);
    gtk_widget_class_bind_template_child(widget_class, SpuDebugPanel, flow);
    gtk_widget_class_bind_template_child(widget_class, SpuDebugPanel, data);
    gtk_widget_class_bind_template_callback(widget_class, cycle_entered_cb);
    gtk_widget_class_bind_template_callback(widget_class, by_instructions_cb);
}

/* Time runs to the right in every language, as it does in the timeline. */
static void spu_debug_panel_init(SpuDebugPanel *self)
{
    gtk_widget_init_template(GTK_WIDGET(self));
    gtk_widget_set_direction(self->buttons, GTK_TEXT_DIR_LTR);
}
