/* The document's errors and warnings: listed, and marked in the source. The list hides while there are none. */
#pragma once
#include "app/page.h"

#include <adwaita.h>

#define SPU_TYPE_PROBLEMS (spu_problems_get_type())
G_DECLARE_FINAL_TYPE(SpuProblems, spu_problems, SPU, PROBLEMS, AdwBin)

/* Call once. @buffer mirrors the page's document. */
void spu_problems_set_page(SpuProblems *self, SpuPage *page, GtkTextBuffer *buffer);
/* The line of the document that @message is about, or 0 if it is about another file or none. */
guint spu_message_line_in(const SpuMessage *message, SpuDocument *document);
