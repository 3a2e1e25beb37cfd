/* The Run dialog's rows for an option that can be given many times, each as "WHERE=WHAT". It emits "changed". */
#pragma once
#include <adwaita.h>

#define SPU_TYPE_OPTION_LIST (spu_option_list_get_type())
G_DECLARE_FINAL_TYPE(SpuOptionList, spu_option_list, SPU, OPTION_LIST, AdwPreferencesGroup)

typedef enum { SPU_BROWSE_NONE, SPU_BROWSE_OPEN, SPU_BROWSE_SAVE } SpuBrowse;

/* The texts are marked with N_(). */
typedef struct {
    const char *add;          /* names the button that adds a row */
    const char *where, *what; /* name the entries; without @where a value is only WHAT */
    SpuBrowse browse;
} SpuOptionForm;

/* Call once. @form must be static, and @values may be NULL. */
void spu_option_list_fill(SpuOptionList *self, const SpuOptionForm *form, char **values);
/* Of the rows that are not empty; NULL if there are none. The caller frees them. */
char **spu_option_list_dup_values(SpuOptionList *self);
