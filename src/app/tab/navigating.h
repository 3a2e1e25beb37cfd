/* The commands that change what a tab shows. The window calls each only when it applies. */
#pragma once
#include "app/tab/tab.h"

void spu_tab_go_to(SpuTab *self);
void spu_tab_follow(SpuTab *self);
void spu_tab_go_back(SpuTab *self);
void spu_tab_go_forward(SpuTab *self);
void spu_tab_toggle_graph(SpuTab *self);
void spu_tab_filter_outline(SpuTab *self);
void spu_tab_name_place(SpuTab *self);
void spu_tab_select_lines(SpuTab *self);
void spu_tab_select_next(SpuTab *self);
void spu_tab_select_previous(SpuTab *self);
void spu_tab_go_to_next_stall(SpuTab *self);
void spu_tab_go_to_first_error(SpuTab *self);
void spu_tab_edit_line(SpuTab *self);
void spu_tab_fold_call(SpuTab *self);
void spu_tab_flip_branch(SpuTab *self);
void spu_tab_switch_view(SpuTab *self);
void spu_tab_leave_stretch(SpuTab *self);
