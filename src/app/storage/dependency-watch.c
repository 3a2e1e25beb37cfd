#include "app/storage/dependency-watch.h"

#include "app/storage/file-watch.h"

#define SETTLE_MS 100 /* an editor saves in several steps */

struct _SpuDependencyWatch {
    GObject parent_instance;
    SpuDocument *document;
    GHashTable *monitors; /* of each path, a GPtrArray */
    guint timer;
};

G_DEFINE_FINAL_TYPE(SpuDependencyWatch, spu_dependency_watch, G_TYPE_OBJECT)

static void settled_cb(gpointer data)
{
    SpuDependencyWatch *self = data;
    self->timer = 0;
    spu_document_rebuild(self->document);
}

static void file_changed_cb(SpuDependencyWatch *self)
{
    g_clear_handle_id(&self->timer, g_source_remove);
    self->timer = g_timeout_add_once(SETTLE_MS, settled_cb, self);
}

static void update(SpuDependencyWatch *self)
{
    const GPtrArray *paths = spu_document_get_dependencies(self->document);
    g_autoptr(GHashTable) old = self->monitors;
    self->monitors = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, (GDestroyNotify)g_ptr_array_unref);
    for (guint i = 0; i < paths->len; i++) {
        const char *path = paths->pdata[i];
        if (g_hash_table_contains(self->monitors, path))
            continue;
        g_hash_table_insert(self->monitors, g_strdup(path),
                            spu_file_watch_new(path, self, G_CALLBACK(file_changed_cb)));
    }
}

SpuDependencyWatch *spu_dependency_watch_new(SpuDocument *document)
{
    SpuDependencyWatch *self = g_object_new(SPU_TYPE_DEPENDENCY_WATCH, NULL);
    self->document = g_object_ref(document);
    spu_document_watch(document, self, G_CALLBACK(update), "dependencies", NULL);
    update(self);
    return self;
}

static void spu_dependency_watch_finalize(GObject *object)
{
    SpuDependencyWatch *self = SPU_DEPENDENCY_WATCH(object);
    g_clear_handle_id(&self->timer, g_source_remove);
    g_hash_table_unref(self->monitors);
    g_object_unref(self->document);
    G_OBJECT_CLASS(spu_dependency_watch_parent_class)->finalize(object);
}

static void spu_dependency_watch_class_init(SpuDependencyWatchClass *class)
{
    G_OBJECT_CLASS(class)->finalize = spu_dependency_watch_finalize;
}

static void spu_dependency_watch_init(SpuDependencyWatch *self)
{
}
