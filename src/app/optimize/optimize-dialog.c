#include "app/optimize/optimize-dialog.h"

void spu_optimize_dialog_present(GtkWindow *parent, SpuPage *page)
{
}
