/* Has a document built again when a header or an included file changes, for as long as it lives. */
#pragma once
#include "document/document.h"

#define SPU_TYPE_DEPENDENCY_WATCH (spu_dependency_watch_get_type())
G_DECLARE_FINAL_TYPE(SpuDependencyWatch, spu_dependency_watch, SPU, DEPENDENCY_WATCH, GObject)

SpuDependencyWatch *spu_dependency_watch_new(SpuDocument *document);
