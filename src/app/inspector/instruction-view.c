#include "app/inspector/instruction-view.h"

#include "advice/explain.h"
#include "app/diagram/links.h"
#include "app/support/settings.h"
#include "app/support/wording.h"

struct _SpuInstructionView {
    AdwBin parent_instance;
    GtkLabel *text, *place, *operation, *links, *encoding;
};

G_DEFINE_FINAL_TYPE(SpuInstructionView, spu_instruction_view, ADW_TYPE_BIN)

static SpuPhrase *describe_place(const SpuProgram *program, guint32 address)
{
    const SpuStatement *statement = spu_program_statement(program, address);
    const SpuCompiledLine *compiled = spu_program_compiled_line(program, address);
    SpuPhrase *place = spu_phrase_new(N_("Line %u, at 0x%x."), spu_program_line(program, address), address);
    if (statement && statement->parent != SPU_NONE) {
        g_autofree char *file = g_path_get_basename(program->files->pdata[statement->file]);
        place = spu_phrase_append(place, spu_phrase_new(N_("Defined in %s, line %u."), file, statement->line));
    }
    if (compiled)
        place =
            spu_phrase_append(place, spu_phrase_new(N_("Compiled from %s, line %u."), compiled->file, compiled->line));
    return place;
}

static void show_call(SpuInstructionView *self, const SpuStatement *call, const SpuRow *row)
{
    spu_label_take_text(self->text, g_strdup(call->text));
    spu_label_take_text(self->operation, spu_layout_summary(row));
    spu_label_take_phrase(self->place,
                          spu_phrase_new(N_("Line %u. It moves as a whole. Space unfolds it."), call->line));
    spu_label_take_text(self->links, NULL);
    spu_label_take_text(self->encoding, NULL);
}

static void update(SpuInstructionView *self, SpuCanvas *canvas)
{
    gint32 index = spu_canvas_get_cursor(canvas);
    gtk_widget_set_visible(GTK_WIDGET(self), index != SPU_NONE);
    if (index == SPU_NONE)
        return;
    const SpuLayout *layout = spu_canvas_get_layout(canvas);
    const SpuTimeline *timeline = spu_layout_get_timeline(layout);
    const SpuProgram *program = spu_canvas_get_program(canvas);
    const SpuStep *step = &timeline->events[index].step;
    SpuRow row = spu_layout_row(layout, spu_layout_row_of(layout, index));
    if (row.kind == SPU_ROW_CALL) {
        show_call(self, spu_layout_call(layout, index), &row);
        return;
    }
    spu_label_take_text(self->text, spu_layout_spell(layout, index));
    spu_label_take_phrase(self->place, describe_place(program, step->origin));
    spu_label_take_phrase(self->operation, spu_phrase_append(spu_explain_operation(program, step),
                                                             spu_explain_timing(timeline->cpu, &step->insn)));
    spu_label_take_text(self->links, spu_describe_links(program, timeline, index));
    spu_label_take_text(self->encoding, spu_explain_encoding(&step->insn));
}

void spu_instruction_view_follow(SpuInstructionView *self, SpuCanvas *canvas)
{
    g_signal_connect_object(canvas, "changed", G_CALLBACK(update), self, G_CONNECT_SWAPPED);
    update(self, canvas);
}

static void spu_instruction_view_class_init(SpuInstructionViewClass *class)
{
    GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(class);
    gtk_widget_class_set_template_from_resource(widget_class, SPU_RESOURCES "instruction-view.ui");
    gtk_widget_class_bind_template_child(widget_class, SpuInstructionView, text);
    gtk_widget_class_bind_template_child(widget_class, SpuInstructionView, place);
    gtk_widget_class_bind_template_child(widget_class, SpuInstructionView, operation);
    gtk_widget_class_bind_template_child(widget_class, SpuInstructionView, links);
    gtk_widget_class_bind_template_child(widget_class, SpuInstructionView, encoding);
}

static void spu_instruction_view_init(SpuInstructionView *self)
{
    gtk_widget_init_template(GTK_WIDGET(self));
}
