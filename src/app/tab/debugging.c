#include "app/tab/debugging.h"

void spu_tab_run(SpuTab *self)
{
    spu_session_go(spu_tab_get_session(self), SPU_GO_ON, 0);
}

void spu_tab_step_into(SpuTab *self)
{
    spu_session_go(spu_tab_get_session(self), SPU_GO_INTO, 0);
}

void spu_tab_step_over(SpuTab *self)
{
    spu_session_go(spu_tab_get_session(self), SPU_GO_OVER, 0);
}

void spu_tab_step_out(SpuTab *self)
{
    spu_session_go(spu_tab_get_session(self), SPU_GO_OUT, 0);
}

void spu_tab_step_back(SpuTab *self)
{
    spu_session_go(spu_tab_get_session(self), SPU_GO_BACK, 0);
}

void spu_tab_continue_back(SpuTab *self)
{
    spu_session_go(spu_tab_get_session(self), SPU_GO_ON_BACK, 0);
}

void spu_tab_restart(SpuTab *self)
{
    spu_session_restart(spu_tab_get_session(self), NULL);
}

void spu_tab_pause(SpuTab *self)
{
    spu_session_interrupt(spu_tab_get_session(self));
}

void spu_tab_stop(SpuTab *self)
{
    spu_session_stop(spu_tab_get_session(self));
}

static guint picked_line(SpuTab *self)
{
    return spu_program_line(spu_document_get_revision(spu_tab_get_document(self))->program,
                            spu_page_get_pick(spu_tab_get_page(self)).cursor);
}

void spu_tab_run_to_line(SpuTab *self)
{
    spu_session_go(spu_tab_get_session(self), SPU_GO_TO_ADDRESS, picked_line(self));
}

void spu_tab_toggle_breakpoint(SpuTab *self)
{
    SpuSourcePane *source = spu_tab_get_source_pane(self);
    bool is_in_source = gtk_widget_get_state_flags(GTK_WIDGET(source)) & GTK_STATE_FLAG_FOCUS_WITHIN;
    guint first, last;
    spu_source_pane_get_lines(source, &first, &last);
    if (spu_document_is_c(spu_tab_get_document(self)) && !is_in_source && picked_line(self))
        spu_page_toggle_break(spu_tab_get_page(self), SPU_BREAK_AT_COMPILED_LINE, picked_line(self));
    else
        spu_page_toggle_break(spu_tab_get_page(self), SPU_BREAK_AT_LINE, first);
}
