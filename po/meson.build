i18n.gettext('spuvis', preset: 'glib', args: ['--keyword=spu_phrase_new_plural:2,3'])
