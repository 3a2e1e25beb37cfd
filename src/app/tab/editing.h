/* The commands that change a tab's code. The window calls each only when it applies. */
#pragma once
#include "app/tab/tab.h"

void spu_tab_undo(SpuTab *self);
void spu_tab_cancel_edit(SpuTab *self);
void spu_tab_redo(SpuTab *self);
void spu_tab_move_up(SpuTab *self);
void spu_tab_move_down(SpuTab *self);
void spu_tab_move_up_literally(SpuTab *self);
void spu_tab_move_down_literally(SpuTab *self);
void spu_tab_insert_nop(SpuTab *self);
void spu_tab_insert_lnop(SpuTab *self);
void spu_tab_delete_nop(SpuTab *self);
void spu_tab_repad(SpuTab *self);
void spu_tab_expand_call(SpuTab *self);
void spu_tab_note_pixels(SpuTab *self);
/* Of a C document. */
void spu_tab_edit_assembly(SpuTab *self);
void spu_tab_promise_no_alias(SpuTab *self);
void spu_tab_mark_code(SpuTab *self);
void spu_tab_mark_data(SpuTab *self);
