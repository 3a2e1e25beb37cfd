/* Saving a tab's document, with the questions that may come first. */
#pragma once
#include "app/tab/tab.h"

void spu_tab_save(SpuTab *self);
void spu_tab_save_as(SpuTab *self);
/* For a binary: a copy of it with the edited instructions. */
void spu_tab_save_patched(SpuTab *self);
/* The tab emits "finished" once its edits are saved or given up. */
void spu_tab_ask_before_closing(SpuTab *self);
