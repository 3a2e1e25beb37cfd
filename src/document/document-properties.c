#include "document/document-private.h"

static GParamSpec *properties[N_DOCUMENT_PROPERTIES];

static gconstpointer pointer_of(SpuDocument *self, DocumentProperty property)
{
    const gconstpointer pointers[N_DOCUMENT_PROPERTIES] = {
        [PROP_REVISION] = self->revision,
        [PROP_MESSAGES] = self->messages,
        [PROP_SELECTION] = spu_document_get_selection(self),
        [PROP_CPU] = self->cpu,
        [PROP_PROMISES] = &self->promises,
        [PROP_OPTIONS] = &self->options,
        [PROP_DEPENDENCIES] = self->dependencies,
        [PROP_SOURCE] = self->source,
    };
    return pointers[property];
}

static void get_property(GObject *object, guint property, GValue *value, GParamSpec *spec)
{
    SpuDocument *self = SPU_DOCUMENT(object);
    if (property == PROP_STATE)
        g_value_set_uint(value, spu_document_get_state(self));
    else if (property == PROP_VIEW)
        g_value_set_uint(value, self->view);
    else if (property == PROP_MODIFIED)
        g_value_set_boolean(value, spu_document_is_modified(self));
    else
        g_value_set_pointer(value, (gpointer)pointer_of(self, property));
}

void spu_document_install_properties(GObjectClass *class)
{
    const GParamFlags flags = G_PARAM_READABLE | G_PARAM_STATIC_STRINGS;
    properties[PROP_REVISION] = g_param_spec_pointer("revision", NULL, NULL, flags);
    properties[PROP_STATE] = g_param_spec_uint("state", NULL, NULL, 0, SPU_DOCUMENT_BROKEN, 0, flags);
    properties[PROP_MESSAGES] = g_param_spec_pointer("messages", NULL, NULL, flags);
    properties[PROP_SELECTION] = g_param_spec_pointer("selection", NULL, NULL, flags);
    properties[PROP_VIEW] = g_param_spec_uint("view", NULL, NULL, 0, G_MAXUINT, 0, flags);
    properties[PROP_CPU] = g_param_spec_pointer("cpu", NULL, NULL, flags);
    properties[PROP_PROMISES] = g_param_spec_pointer("promises", NULL, NULL, flags);
    properties[PROP_OPTIONS] = g_param_spec_pointer("options", NULL, NULL, flags);
    properties[PROP_DEPENDENCIES] = g_param_spec_pointer("dependencies", NULL, NULL, flags);
    properties[PROP_SOURCE] = g_param_spec_pointer("source", NULL, NULL, flags);
    properties[PROP_MODIFIED] = g_param_spec_boolean("modified", NULL, NULL, FALSE, flags);
    class->get_property = get_property;
    g_object_class_install_properties(class, N_DOCUMENT_PROPERTIES, properties);
}

void spu_document_touch(SpuDocument *self, DocumentProperty property)
{
    self->unannounced |= 1u << property;
}

/* Not g_object_freeze_notify(), which promises no order. */
void spu_document_announce(SpuDocument *self)
{
    g_object_ref(self);
    while (self->unannounced) {
        int property = g_bit_nth_lsf(self->unannounced, -1);
        self->unannounced &= ~(1u << property);
        g_object_notify_by_pspec(G_OBJECT(self), properties[property]);
    }
    g_object_unref(self);
}

void spu_document_watch(SpuDocument *self, gpointer owner, GCallback callback, ...)
{
    va_list names;
    va_start(names, callback);
    for (const char *name; (name = va_arg(names, const char *));) {
        g_warn_if_fail(g_object_class_find_property(G_OBJECT_GET_CLASS(self), name));
        g_autofree char *signal = g_strconcat("notify::", name, NULL);
        g_signal_connect_object(self, signal, callback, owner, G_CONNECT_SWAPPED);
    }
    va_end(names);
}
