/* Moving the picked instructions, for the pointer and the keys alike. Each needs a pick and text that assembles. */
#pragma once
#include "app/page.h"
#include "transform/move/move.h"

#include <gtk/gtk.h>

/* A literal move leaves the no-ops as they are. */
SpuMoveFlags spu_move_flags(SpuDocument *document, bool literal);
SpuDrag *spu_pick_up(SpuPage *page, bool literal);
/* Tells the user why @drag may not end at a place, and offers what would allow it. */
void spu_refuse_drop(SpuPage *page, const SpuDrag *drag, const SpuMessages *messages);

/* Makes the move or says why not. Inside a macro it first asks, over @owner's window, what to change. */
void spu_move_pick(GtkWidget *owner, SpuPage *page, SpuMovePlace place, bool literal);
/* Moves past the nearest instruction; up from the top of a loop is its previous iteration. */
void spu_nudge_pick(GtkWidget *owner, SpuPage *page, bool up, bool literal);

/* The words of the outermost macro call, repeat or include that @address lies in; else that word alone. */
void spu_call_extent(const SpuProgram *program, guint32 address, guint32 *first, guint32 *last);
