# build-aux/update-translations brings POTFILES and the catalogues up to date.
translations = i18n.gettext('spuvis', preset: 'glib', args: ['--keyword=spu_phrase_new_plural:2,3'])[0]
